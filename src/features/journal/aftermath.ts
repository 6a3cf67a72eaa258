// What a call did to the lines of others.
import { readTurns } from '../../core/callers/store/turns';
import type { Journal } from '../../core/sessions/store/journal';
import { tellSession } from '../../core/sessions/store/sessions';
import { type Aftermath, begunIn, type Command } from './record';
import { callsAt, callsOf, explainsChange } from './rules/calls';
import { type Loss, lossesOf } from './rules/changes';
import { names } from './rules/commandEffect';
import { type Entry, versionsIn } from './rules/entries';
import { lossText } from './rules/lossText';
import { hasConflictSince, lossesSince, withoutRewritten } from './rules/takings';
import { changesOfOthers, writersOfWeave } from './rules/weave';
import { mayHoldWork, readFileLog } from './store/logs';
import { backdate, notedSince, noteOnce } from './store/told';
import { type FileWork, readWork } from './work';

export interface FileLoss extends Loss {
  path: string;
}

export interface Harm {
  losses: FileLoss[];
  /** Each session whose lines it changed, where that is news. */
  builtOn: { path: string; session: string }[];
  /** Each session with lines in a file in which git has left a conflict. */
  inConflict: { path: string; session: string }[];
}

const callIn = (entries: readonly Entry[], call: string) => callsOf(entries).findLast((other) => other.call === call);

/** The files in which a session's call may have taken another's lines. It tells that from their logs, with no git. */
export const filesAtRisk = (journal: Journal, { call, changed, isTargeted }: Aftermath, session: string): string[] =>
  changed.toSorted().filter((path) => {
    // Changing lines of nobody known on purpose is everyday work, and a file that was clean or absent had none to lose.
    if (isTargeted) return mayHoldWork(journal, path, (id) => id !== session);
    const entries = readFileLog(journal, path);
    const end = callIn(entries, call)?.end ?? 0;
    return versionsIn(entries).some(
      ({ at, size, commit }, index) => at < end && commit === undefined && (size !== undefined || index > 0),
    );
  });

/** `isOwn` tells the sessions whose lines the call is free to take. */
export async function harmOf(
  journal: Journal,
  { call, changed: paths }: Aftermath,
  session: string,
  isOwn: (id: string | null) => boolean,
): Promise<Harm> {
  const harm: Harm = { losses: [], builtOn: [], inConflict: [] };
  for (const file of paths.length > 0 ? (await readWork(journal, paths)).files : []) {
    const { path, entries, weave: whole } = file;
    const own = callIn(entries, call);
    if (!own) continue;
    const weave = withoutRewritten(whole);
    for (const id of hasConflictSince(weave, own.at) ? writersOfWeave(weave) : [])
      if (id !== null && !isOwn(id)) harm.inConflict.push({ path, session: id });
    const others = callsOf(entries).filter((other) => other.call !== call && explainsChange(other));
    for (const loss of lossesSince(weave, own.at)) {
      const isExplained = callsAt(others, loss).length > 0 && loss.by !== session;
      if (!isOwn(loss.session) && !isExplained && !isTakingBack(journal, loss.session, path))
        harm.losses.push({ ...loss, path });
    }

    const kept = weave.filter(({ removed }) => removed && !removed.lost && removed.at > own.at);
    for (const { later, earlier } of changesOfOthers(kept))
      if (later === session && earlier !== null && !isOwn(earlier) && isNewDependency(journal, file, later, earlier))
        harm.builtOn.push({ path, session: earlier });
  }
  return harm;
}

/** It is news once, until the file has been clean again. */
export function isNewDependency(
  journal: Journal,
  { path, entries }: FileWork,
  later: string,
  earlier: string,
): boolean {
  const since = versionsIn(entries).findLast(({ commit }) => commit !== undefined)?.at;
  return noteOnce(journal, 'dependencies', { path, later, earlier, since });
}

/** Whether the session is itself running a command that puts the file back. */
const isTakingBack = (journal: Journal, session: string | null, path: string) =>
  readTurns(journal.location)
    .map(begunIn)
    .some((command) => command?.session === session && mayPutBack(command, path));

export const mayPutBack = ({ byGit, makes, named }: Command, path: string): boolean =>
  (byGit && !makes?.includes('commit')) || named.some((target) => names(target, path, false));

/** The files of each session. */
export function bySession<Id>(found: readonly { session: Id; path: string }[]): Map<Id, string[]> {
  const files = new Map<Id, string[]>();
  for (const { session, path } of found) files.set(session, [...new Set([...(files.get(session) ?? []), path])]);
  return files;
}

/** Notes losses for the person, and tells each session of its own, once. */
export function noteLosses(
  journal: Journal,
  losses: readonly FileLoss[],
  textFor: (id: string, paths: string[]) => string,
): void {
  const fresh = losses.filter(
    ({ path, session, at }) => session !== null && noteOnce(journal, 'losses', { path, session, at }),
  );
  for (const [id, paths] of bySession(fresh)) if (id !== null) tellSession(journal, id, textFor(id, paths));
}

/** For losses that nobody chose, and so with the way back. */
export const announceLosses = (journal: Journal, losses: readonly FileLoss[], when: string): void =>
  noteLosses(journal, losses, (id, paths) => lossText(when, id, paths, "This session's lines"));

const SHOWN_FOR_MS = 86_400_000;

export const notedLosses = (journal: Journal): Partial<FileLoss>[] =>
  notedSince(journal, 'losses', Date.now() - SHOWN_FOR_MS);

/** The person meant these. They are no longer shown as lost, and can still be restored. */
export function dismissLosses(journal: Journal, losses: readonly FileLoss[]): void {
  for (const { path, session, at } of losses)
    backdate(journal, 'losses', { path, session, at }, Date.now() - SHOWN_FOR_MS - 1000);
}

/** The losses of the last day that were noted and are not restored. */
export async function openLosses(journal: Journal): Promise<FileLoss[]> {
  const noted = notedLosses(journal);
  const paths = [...new Set(noted.flatMap(({ path }) => path ?? []))].sort();
  const { files } = paths.length > 0 ? await readWork(journal, paths, { whole: true }) : { files: [] };
  return files.flatMap(({ path, weave }) =>
    lossesOf(weave)
      .filter(({ session, at }) =>
        noted.some((loss) => loss.path === path && loss.session === session && loss.at === at),
      )
      .map((loss) => ({ ...loss, path })),
  );
}
