import { CHOSEN_COMMIT } from '../../base/git/commit';
import { requireGit } from '../../base/git/location';
import { stagedPaths } from '../../base/git/staged';
import type { Caller, CallerHints } from '../../core/callers/rules/caller';
import { contextOf } from '../../core/context';
import { type Judgement, judgeWritten, passes } from '../../core/ownership/rules/verdict';
import { standings } from '../../core/sessions/rules/standing';
import { type Location, readSnapshot, type Snapshot } from '../../core/snapshot';
import { readable, sessionsIn } from '../journal/choose';
import { weavesOnIndex, writersBetween } from '../journal/staged';
import { mayHoldWork } from '../journal/store/logs';
import { readWork } from '../journal/work';
import { guardMode } from './mode';

export interface StagedCheck {
  caller: Caller;
  files: Judgement[];
  refused: Judgement[];
  /** By path, the names of the other live agents whose lines are staged. */
  sessions: Map<string, string[]>;
  /** Whether those lines stop the commit. They stop only an agent's. */
  takesOthers: boolean;
}

export const stopsCommit = (file: Judgement): boolean => !passes(file) && !file.allowed;

/**
 * Judges the next commit. A claim at rest may still commit its work. `candidates` are the sessions that the committer
 * may be, since some agents' subagents share one shell: the one that the commit suits best answers for it.
 */
export async function checkStaged(
  location: Location,
  candidates: readonly CallerHints[],
  indexFile?: string,
): Promise<StagedCheck> {
  requireGit(location);
  const [snapshot, paths] = await Promise.all([readSnapshot(location), stagedPaths(location, indexFile)]);
  const checks = candidates.map((hints) => {
    const { caller } = contextOf(snapshot, hints);
    const files = paths.map((path) => judgeWritten(path.normalize('NFC'), caller, snapshot));
    return { caller, files, refused: files.filter(stopsCommit) };
  });
  const best = checks.reduce((least, check) => (check.refused.length < least.refused.length ? check : least));
  const staged = await othersStaged(snapshot, best.caller, process.env[CHOSEN_COMMIT] ? [] : paths, indexFile);
  const mode = staged.size > 0 ? guardMode(snapshot) : 'off';
  return {
    ...best,
    sessions: mode === 'off' ? new Map<string, string[]>() : staged,
    takesOthers: mode === 'refuse' && best.caller.agent !== undefined,
  };
}

async function othersStaged(
  snapshot: Snapshot,
  caller: Caller,
  paths: readonly string[],
  indexFile?: string,
): Promise<Map<string, string[]>> {
  const all = readable(() => sessionsIn(snapshot));
  if (!all) return new Map();
  const { journal, sessions } = all;
  const { agent, conversations = [] } = caller;
  const standingOf = standings(sessions, conversations, Date.now(), snapshot.integration.sessionMinutes);
  // An agent whose conversation cannot be told may be any of its kind.
  const mayBeOwn = (id: string) =>
    conversations.length === 0 && sessions.some((session) => session.id === id && session.agent === agent);
  const isOther = (id: string | null): id is string => id !== null && standingOf(id) === 'guarded' && !mayBeOwn(id);
  const { files } = await readWork(
    journal,
    paths.filter((path) => mayHoldWork(journal, path, isOther)),
  );
  const writers = writersBetween(files, await weavesOnIndex(snapshot.location, files, indexFile));
  return new Map([...writers].flatMap(([path, ids]) => (ids.some(isOther) ? [[path, ids.filter(isOther)]] : [])));
}
