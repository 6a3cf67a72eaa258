import * as z from 'zod';
import { count } from '../../base/text/text';
import { defineTool, taskArgument } from '../../hosts/mcp/tool';
import { nextNumber } from '../numbers/next';
import { planOf } from '../plan/plan';
import { startable } from '../plan/rules/plan';
import { scanRadar } from '../worktrees/radar';
import { runCheckExclusive } from './exclusive';
import { explainOutput } from './explain';

const MOST_LISTED = 40;
const OUTPUT_KEPT = 6000;
/** Clients commonly give up on a call after a minute. */
const WAIT_SECONDS = 45;

const ownTask = taskArgument.optional().describe('The task that you work on, if you have one.');

const next = defineTool({
  name: 'next',
  title: 'Take the next number',
  description:
    'Gives an id, such as that of an ADR or a migration, that no other session or worktree gets. Use it instead of ' +
    'counting the files.',
  effect: 'records',
  input: { counter: z.string().describe('A name under counters in .remit/integration.yaml.'), task: ownTask },
  async run({ counter, task }, call) {
    const taken = await nextNumber(await call.open(task), counter);
    return { message: `${taken.id} is yours.`, data: taken };
  },
});

const plan = defineTool({
  name: 'plan',
  title: 'Plan parallel work',
  description:
    'Tells which open tasks can run together, in waves, why the others cannot, and which conflict with no claimed ' +
    'task ("startable"). Call it before you hand tasks to several agents.',
  effect: 'reads',
  input: { task: taskArgument.optional().describe("Lists only this task's conflicts.") },
  async run({ task }, call) {
    const made = await planOf((await call.open()).snapshot);
    const conflicts = made.conflicts.filter(({ tasks }) => task === undefined || tasks.includes(task));
    const rest =
      conflicts.length > MOST_LISTED ? ` The first ${MOST_LISTED} conflicts are listed; narrow them with "task".` : '';
    return {
      message: made.summary + rest,
      data: { ...made, startable: startable(made), conflicts: conflicts.slice(0, MOST_LISTED) },
    };
  },
});

const explain = defineTool({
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
      data: { files: files.slice(0, MOST_LISTED) },
    };
  },
});

const radar = defineTool({
  name: 'radar',
  title: 'Compare with other worktrees',
  description:
    'Lists the files that both this worktree and another have changed, committed or not, and whether git would merge ' +
    'them cleanly.',
  effect: 'reads',
  input: { task: ownTask },
  async run({ task }, call) {
    const entries = await scanRadar((await call.open(task)).snapshot, call.signal);
    return {
      message: `${count(entries.length, 'other worktree')} changed files that this one changed too.`,
      data: { radar: entries.map((entry) => ({ ...entry, files: entry.files.slice(0, MOST_LISTED) })) },
    };
  },
});

// It takes a check's name and no command line: this server runs outside the agent's sandbox and its shell permissions.
const exclusive = defineTool({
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

export const coordinationTools = [plan, next, exclusive, explain, radar];
