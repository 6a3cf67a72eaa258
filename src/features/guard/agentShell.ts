// A shell command's writes cannot be judged beforehand. Only git's sweeps are refused; the rest is found afterwards.
import fs from 'node:fs';
import path from 'node:path';
import type { ToolCall } from '../../agents/agentEvents';
import { ifPresent, statOf } from '../../base/files/files';
import { hasRepository } from '../../base/git/plainFolder';
import { readStatus } from '../../base/git/status';
import { findOverlap } from '../../base/paths/overlap';
import { literalPattern } from '../../base/paths/patterns';
import { homeFolder } from '../../base/processes/environment';
import { resolveCaller, workingClaim } from '../../core/callers/rules/caller';
import { noteBusy, readDeleted, readTurns, takeShell, writeDeleted } from '../../core/callers/store/turns';
import type { Context } from '../../core/context';
import type { Claim } from '../../core/ledger/rules/claim';
import { readHeartbeat } from '../../core/ledger/store/heartbeats';
import { judgeWritten, passes } from '../../core/ownership/rules/verdict';
import { pathIn } from '../../core/paths';
import { locate, type Location } from '../../core/snapshot';
import { noteEdits, noteRefusedCommand } from '../edits/note';
import { readSightings } from '../edits/store/sightings';
import type { HookCall } from './hookCall';
import { shellWritesText, sweepRefusal } from './rules/agentText';
import { type GitSweep, gitSweep } from './rules/gitCommands';

const MOST_FOLDERS = 16;

/** Where the commands of a shell line run, with the `-C` of git and of Remit. */
export function foldersOf({ cwd, commands }: NonNullable<ToolCall['shell']>): string[] {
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

/** Records the files that changed while a command ran, and says which of them the session may not write. */
export async function reportShellWrites(agent: HookCall): Promise<string | undefined> {
  const { location, event } = agent;
  const started = event.call.shell && takeShell(location, event.id, event.call.shell.line);
  if (started === undefined || !hasRepository(location)) return undefined;
  const recent = await changedSince(location, started);
  if (recent.length === 0) return undefined;

  const context = await agent.context();
  const { snapshot, caller } = context;
  const active = neighbours(context).filter(
    ({ work }) => Date.parse(readHeartbeat(location, work)?.at ?? '') >= started,
  );
  const seenAt = new Map(
    active
      .flatMap(({ work, task }) =>
        readSightings(location, work).filter((entry) => entry.task === task && !entry.uncertain),
      )
      .map((entry) => [entry.path, Date.parse(entry.at)]),
  );
  // A file that another session was seen to write last is that session's change.
  const paths = recent.filter(({ file, at }) => (seenAt.get(file) ?? 0) < at).map(({ file }) => file);
  const uncertain = active.length > 0 || othersAreWriting(agent, context);
  agent.note(() => noteEdits(context, paths, uncertain ? { uncertain } : {}));
  if (paths.some((file) => !uncertain || snapshot.ownership.holderOf(file).task === caller.task)) {
    agent.note(() => noteBusy(location, event.id, agent.hints));
  }

  const offences = paths
    .map((file) => ({ judgement: judgeWritten(file, caller, snapshot), caller }))
    .filter(({ judgement }) => !passes(judgement));
  return offences.length > 0 ? shellWritesText(offences, uncertain) : undefined;
}

/** Goes by the times of the dirty files, so that the hook before a command need not ask git too. */
async function changedSince(location: Location, started: number): Promise<{ file: string; at: number }[]> {
  const { dirty } = await readStatus(location);
  const deletedBefore = new Set(readDeleted(location));
  const deleted = dirty.filter(({ change }) => change === 'deleted').map((change) => change.path);
  if (deleted.length > 0 || deletedBefore.size > 0) writeDeleted(location, deleted);
  return dirty
    .filter((change) => change.change !== 'deleted' || !deletedBefore.has(change.path))
    .map((change) => ({ file: change.path, at: changedAt(path.join(location.root, change.path)) }))
    .filter(({ at }) => at >= started);
}

/** No program can set a file's ctime. A deleted file has only that of the nearest folder that is left. */
function changedAt(file: string): number {
  return ifPresent(() => fs.lstatSync(file, { throwIfNoEntry: false }))?.ctimeMs ?? changedAt(path.dirname(file));
}

function othersAreWriting({ location, event }: HookCall, { snapshot, caller }: Context): boolean {
  return readTurns(location).some(({ id, hints }) => {
    if (id.session === event.id.session && id.subagent === event.id.subagent) return false;
    return !caller.claim || resolveCaller(hints, snapshot).claim !== caller.claim;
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
