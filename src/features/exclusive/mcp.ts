import * as z from 'zod';
import { count } from '../../base/text/text';
import { defineTool, ownTask } from '../../hosts/mcp/tool';
import { runCheckExclusive } from './exclusive';
import { explainOutput } from './explain';
const OUTPUT_KEPT = 6000;
/** Clients commonly give up on a call after a minute. */
const WAIT_SECONDS = 45;

export const explainTool = defineTool({
  name: 'explain',
  title: 'Tell whose error this is',
  description:
    "Finds the repository's files in a failed build's or test's output, and tells for each whether it is yours or " +
    'another session is still writing it. Call it before you fix an error in a file that you did not change.',
  effect: 'reads',
  input: { output: z.string().describe("The tool's output, as it was printed."), task: ownTask },
  async run({ output, task }, call) {
    const files = await explainOutput(await call.open(task), output, call.directory);
    return {
      message: `The output names ${count(files.length, 'file')}.`,
      data: { files },
    };
  },
});

// It takes a check's name and no command line: this server runs outside the agent's sandbox and its shell permissions.
export const exclusiveTool = defineTool({
  name: 'exclusive',
  title: 'Run a check undisturbed',
  description:
    'Closes the tree to new edits, waits until the other sessions in it are at rest, runs one of the checks of ' +
    '.remit/integration.yaml, and reopens. With resources, holds those instead. Leave your own files whole first. ' +
    'For any other command, run "remit exclusive -- COMMAND" in a shell.',
  effect: 'runs commands',
  input: {
    check: z.string().describe('A name under checks in .remit/integration.yaml.'),
    task: ownTask,
    resources: z.array(z.string().trim().min(1)).optional().describe('Such as "db:test".'),
    waitSeconds: z.number().nonnegative().default(WAIT_SECONDS).describe('How long to wait for a turn.'),
  },
  async run({ check, task, ...options }, call) {
    const context = await call.open(task);
    const { tail, ...result } = await runCheckExclusive(context, check, { ...options, signal: call.signal });
    const passed = result.exitCode === 0;
    return {
      message: passed ? `${check} passed.` : `${check} failed. Give its output to explain to learn whose error it is.`,
      data: { ...result, output: tail.slice(-OUTPUT_KEPT) },
      refused: !passed,
    };
  },
});
