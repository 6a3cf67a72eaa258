// What a call did to the lines of others.
import { readTurns } from '../../core/callers/store/turns';
import type { Journal } from '../../core/sessions/store/journal';
import { tellSession } from '../../core/sessions/store/sessions';
import { type Aftermath, begunIn } from './record';
import { callsAt, callsOf, explainsChange } from './rules/calls';
import { type Loss, lossesOf } from './rules/changes';
import { names } from './rules/commandEffect';
import { type Entry, versionsIn } from './rules/entries';
import { lossText } from './rules/lossText';
import { hasConflictSince, lossesSince, withoutRewritten } from './rules/takings';
import { changesOfOthers, writersOfWeave } from './rules/weave';
import { mayHoldWork, readFileLog } from './store/logs';
import { notedSince, noteOnce } from './store/told';
import { readWork } from './work';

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
  for (const { path, entries, weave: whole } of paths.length > 0 ? (await readWork(journal, paths)).files : []) {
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
    const since = versionsIn(entries).findLast(({ commit }) => commit !== undefined)?.at;
    const kept = weave.filter(({ removed }) => removed && !removed.lost && removed.at > own.at);
    for (const { later, earlier } of changesOfOthers(kept))
      if (
        later === session &&
        earlier !== null &&
        !isOwn(earlier) &&
        noteOnce(journal, 'dependencies', { path, later, earlier, since })
      )
        harm.builtOn.push({ path, session: earlier });
  }
  return harm;
}

/** Whether the session is itself running a command that puts the file back. */
const isTakingBack = (journal: Journal, session: string | null, path: string) =>
  readTurns(journal.location)
    .map(begunIn)
    .some(
      (command) =>
        command?.session === session &&
        ((command.byGit && !command.makes?.includes('commit')) ||
          command.named.some((named) => names(named, path, false))),
    );

/** The files of each session. */
export function bySession<Id>(found: readonly { session: Id; path: string }[]): Map<Id, string[]> {
  const files = new Map<Id, string[]>();
  for (const { session, path } of found) files.set(session, [...new Set([...(files.get(session) ?? []), path])]);
  return files;
}

/** Tells each session of its losses, once, and notes them for the person. */
export function announceLosses(journal: Journal, losses: readonly FileLoss[], when: string): void {
  const fresh = losses.filter(
    ({ path, session, at }) => session !== null && noteOnce(journal, 'losses', { path, session, at }),
  );
  for (const [id, paths] of bySession(fresh))
    if (id !== null) tellSession(journal, id, lossText(when, id, paths, "This session's lines"));
}

const SHOWN_FOR_MS = 86_400_000;

/** The losses of the last day that were noted and are not restored. */
export async function openLosses(journal: Journal): Promise<FileLoss[]> {
  const noted = notedSince(journal, 'losses', Date.now() - SHOWN_FOR_MS) as Partial<FileLoss>[];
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
