// A shell command's writes cannot be judged beforehand. Only git's sweeps are refused; the rest is found afterwards.
import path from 'node:path';
import type { ToolCall } from '../../agents/agentEvents';
import { statOf } from '../../base/files/files';
import { pathFromRoot, realPath } from '../../base/git/location';
import { hasRepository } from '../../base/git/plainFolder';
import { readStatus } from '../../base/git/status';
import { findOverlap } from '../../base/paths/overlap';
import { literalPattern } from '../../base/paths/patterns';
import { homeFolder } from '../../base/processes/environment';
import { workingClaim } from '../../core/callers/rules/caller';
import { noteBusy, noteShell, type RunningCommand, takeShell } from '../../core/callers/store/turns';
import type { Context } from '../../core/context';
import type { Claim } from '../../core/ledger/rules/claim';
import { judgeWritten, passes } from '../../core/ownership/rules/verdict';
import { pathIn } from '../../core/paths';
import { locate, type Location } from '../../core/snapshot';
import { noteEdits, noteRefusedCommand } from '../edits/note';
import { beginCommand, type Command, endCommand } from '../journal/record';
import { commandEffect, names } from '../journal/rules/commandEffect';
import type { HookCall } from './hookCall';
import { shellWritesText, sweepRefusal } from './rules/agentText';
import { type GitSweep, gitSweep } from './rules/gitCommands';

type Shell = NonNullable<ToolCall['shell']>;

const MOST_FOLDERS = 16;

/** Where the commands of a shell line run, with the `-C` of git and of Remit. */
export function foldersOf({ cwd, commands }: Shell): string[] {
  const folders = commands.map(({ program, args, directories }) => {
    const named = program === 'git' || program === 'remit' ? args.filter((_, i) => args[i - 1] === '-C') : [];
    return resolve(cwd, [...directories, ...named]);
  });
  return [...new Set([cwd, ...folders])].slice(0, MOST_FOLDERS);
}

/** Gives the reason to refuse a shell line that would take the work of another claim in this worktree. */
export async function refuseSweep(agent: HookCall): Promise<string | undefined> {
  const { shell } = agent.event.call;
  if (!shell) return undefined;
  for (const command of shell.commands) {
    const sweep = gitSweep(command, (directories, name) => !!statOf(resolve(shell.cwd, [...directories, name])));
    const folder = sweep && resolve(shell.cwd, sweep.directories);
    if (!folder || locate(folder).root !== agent.location.root) continue;
    const context = await agent.context();
    const others = claimsInReach(context, sweep, folder);
    const [first] = others;
    if (!first) continue;
    agent.note(() => noteRefusedCommand(context, sweep.name, first));
    return sweepRefusal(sweep, others, context.caller);
  }
  return undefined;
}

function claimsInReach(context: Context, { pathspecs }: GitSweep, folder: string): Claim[] {
  const { location, ownership } = context.snapshot;
  const tests = pathspecs.map((pathspec): ((claim: Claim) => boolean) => {
    const [, top, name = ''] = /^(:\/|:\(top\))?(.*)$/s.exec(pathspec) ?? [];
    // Git's wildcards and magic reach to any depth, so they count as the folder where they start.
    const absolute = resolve(top ? location.root : folder, [name.replace(/^:.*|[^/]*[*?{].*$/s, '')]);
    const reached = pathIn(location, absolute);
    if (reached === undefined) return () => false;
    if (reached === '') return () => true;
    if (statOf(absolute)?.isFile()) return (claim) => ownership.holderOf(reached).task === claim.task;
    const options = { ignoreCase: location.ignoreCase, except: ownership.sharedPatterns };
    return (claim) => findOverlap([literalPattern(reached)], claim.terms.exclusivePaths, options) !== undefined;
  });
  return neighbours(context).filter((claim) => tests.some((reaches) => reaches(claim)));
}

/** Notes that a command is about to run. One that only reads starts no git. */
export async function noteCommand(agent: HookCall, shell: Shell): Promise<void> {
  const { location, event, hints } = agent;
  const { line, commands } = shell;
  const { writes, byGit } = commandEffect(commands);
  const runsRemit = commands.some(({ program, args }) => [program, ...args].includes('remit'));
  const command: RunningCommand = { writes, runsRemit };
  const writer = writes ? agent.writer : undefined;
  if (writer) {
    const { caller, snapshot } = await agent.context();
    const told = {
      session: writer.session.id,
      work: workingClaim(caller, snapshot)?.work,
      line,
      byGit,
      named: namedBy(location, shell),
    };
    try {
      command.begun = await beginCommand(writer.journal, told);
    } catch (error) {
      agent.warn(error);
    }
  }
  agent.note(() => noteShell(location, event.id, hints, line, command));
}

/** Records the files that changed while a command ran, and says which of them the session may not write. */
export async function reportShellWrites(agent: HookCall): Promise<string | undefined> {
  const { location, event } = agent;
  const { shell } = event.call;
  const turn = shell && takeShell(location, event.id, shell.line);
  if (!shell || !turn?.command?.writes) return undefined;
  const context = await agent.context();
  const { snapshot, caller } = context;
  const written = await (agent.writer
    ? endCommand(agent.writer.journal, turn)
    : writtenWithoutJournal(location, turn.at, namedBy(location, shell)));
  if (!snapshot.inUse) return undefined;

  const said = [true, false].map((certain) => {
    const paths = written.filter((file) => file.certain === certain).map((file) => file.path);
    agent.note(() => noteEdits(context, paths, certain ? {} : { uncertain: true }));
    if (paths.some((file) => certain || snapshot.ownership.holderOf(file).task === caller.task))
      agent.note(() => noteBusy(location, event.id, agent.hints));
    const offences = paths
      .map((file) => ({ judgement: judgeWritten(file, caller, snapshot), caller }))
      .filter(({ judgement }) => !passes(judgement));
    return offences.length > 0 ? shellWritesText(offences, !certain) : undefined;
  });
  return said.filter(Boolean).join('\n') || undefined;
}

/** The paths that a line names as its targets, from the root. */
function namedBy(location: Location, shell: Shell): Command['named'] {
  return commandEffect(shell.commands).named.flatMap(({ directories, path: file, reach }) => {
    const absolute = resolve(shell.cwd, [...directories, file]);
    // A link that is removed or moved is itself the target, and one that is written to leads to it.
    const both = [
      pathIn(location, absolute),
      pathFromRoot(location, path.join(realPath(path.dirname(absolute)), path.basename(absolute))),
    ];
    return both.flatMap((inside) => (inside ? { path: inside, reach } : []));
  });
}

/** With no journal, as in a folder without git, this goes by the files' times. A deleted one has none, and must be named. */
async function writtenWithoutJournal(location: Location, started: number, named: Command['named']) {
  const { dirty } = hasRepository(location) ? await readStatus(location) : { dirty: [] };
  return dirty.flatMap(({ path: file, change }) => {
    const certain = named.some((target) => names(target, file, change === 'added'));
    const hasChanged =
      change === 'deleted' ? certain : (statOf(path.join(location.root, file))?.ctimeMs ?? 0) >= started;
    return hasChanged ? { path: file, certain } : [];
  });
}

/** The claims of other sessions that can write in this worktree. */
function neighbours({ snapshot, caller }: Context): Claim[] {
  const own = workingClaim(caller, snapshot);
  return snapshot.claims.filter((claim) => claim !== own && claim.worktree === snapshot.worktree);
}

function resolve(cwd: string, steps: readonly string[]): string {
  return path.resolve(cwd, ...steps.map((step) => step.replace(/^(?:~|\$HOME)(?=\/|$)/, homeFolder)));
}
