import type { Location } from '../../../base/git/location';
import { homeFolder } from '../../../base/processes/environment';
import { runCommand, type RunOptions } from '../../../base/processes/run';
import { maskSecrets } from '../../../base/text/secrets';
import { duration, printable } from '../../../base/text/text';
import { type Check, notRun } from '../../../core/packages/rules/contents';
import type { Verification } from '../../../core/packages/rules/format';

const OUTPUT_KEPT = 4000;

/** Runs one check and tells what really happened. */
export async function runCheck(location: Location, check: Check, options: RunOptions): Promise<Verification> {
  const { name, command } = check;
  if (command === null) return notRun(check, 'it names no check; to execute it, write "run:" before it');
  if (options.signal?.aborted) return notRun(check, 'cancelled');
  const [tools, result] = await Promise.all([toolVersions(location, command), runCommand(location, command, options)]);
  const { exitCode, ending, durationMs } = result;
  if (ending === 'cancelled') return notRun(check, 'cancelled');
  return {
    name,
    command,
    exitCode,
    outcome: exitCode === 0 && ending === 'exited' ? 'passed' : 'failed',
    stale: false,
    note: ending === 'timed_out' ? `ended at its time limit of ${duration(options.timeoutMs)}` : undefined,
    durationMs,
    tools,
    output: redact(location, printable(result.tail)).slice(-OUTPUT_KEPT),
  };
}

const NODE_TOOLS = ['npm', 'npx', 'pnpm', 'yarn'];
/** Only programs that are known to answer with their version are asked. */
const TOOLS = [
  ...NODE_TOOLS,
  ...'node bun deno python python3 pytest uv cargo go java mvn gradle dotnet make ruby php'.split(' '),
];

/** The versions, on this machine, of the well-known tools that a command starts. */
function toolVersions(location: Location, command: string): Promise<Record<string, string>> {
  const programs = command.split(/[;&|]+/).map((part) =>
    part
      .trim()
      .split(/\s+/)
      .find((word) => !word.includes('=')),
  );
  const tools = TOOLS.filter((tool) => programs.includes(tool));
  return versionsOf(location, tools.some((tool) => NODE_TOOLS.includes(tool)) ? [...tools, 'node'] : tools);
}

/** Names that are not well-known tools are left out, so a list from a package can choose no program. */
export async function versionsOf(location: Location, tools: readonly string[]): Promise<Record<string, string>> {
  const versions = TOOLS.filter((tool) => tools.includes(tool)).map(async (tool) => {
    const { exitCode, tail } = await runCommand(location, tool === 'go' ? 'go version' : `${tool} --version`, {
      timeoutMs: 20_000,
    });
    const version = exitCode === 0 ? /\d+(\.\d+)+/.exec(tail)?.[0] : undefined;
    return version === undefined ? [] : [[tool, version] as const];
  });
  return Object.fromEntries((await Promise.all(versions)).flat());
}

/** Text for a package or an offer, which may be pushed: without secrets, and without this machine's folders. */
export function redact({ root }: Location, text: string): string {
  const home = homeFolder();
  const relative = maskSecrets(text, process.env).replaceAll(root, '.');
  return home.length > 1 ? relative.replaceAll(home, '~') : relative;
}
