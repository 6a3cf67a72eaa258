// What the person does in the editor. All their windows are one session.
import { RemitError } from '../../base/errors';
import { oneLine } from '../../base/text/text';
import { workingClaim } from '../../core/callers/rules/caller';
import type { Context } from '../../core/context';
import { judge } from '../../core/ownership/rules/verdict';
import { requireSafeState } from '../../core/safeState';
import { isAgent, PERSON } from '../../core/sessions/rules/session';
import { standings } from '../../core/sessions/rules/standing';
import { ensureJournal, findJournal, type Journal } from '../../core/sessions/store/journal';
import { changeSession, hasSessions, notePerson, readSessions, tellSession } from '../../core/sessions/store/sessions';
import type { Snapshot } from '../../core/snapshot';
import { type FileLoss, isNewDependency } from './aftermath';
import { requireSessions } from './choose';
import { noteDiscarded } from './discards';
import { beginEdit, type EditCall, endEdit } from './record';
import { rewriteFiles } from './rewrite';
import { undo } from './rules/changes';
import { versionsIn } from './rules/entries';
import { lostBySaves, ownChange, uncommittedLines } from './rules/parts';
import { filesOf } from './rules/selection';
import { changesOfOthers, onDisk, strokesOf } from './rules/weave';
import { mayHoldWork } from './store/logs';
import { type FileWork, readWork } from './work';

/** Copying more would hold the editor up. The rest of a large folder is then changed by nobody known. */
const MOST_FILES = 400;

export function beginSave(context: Context, paths: readonly string[]): void {
  record(context, (journal, call) => {
    const kept = paths.slice(0, MOST_FILES);
    const stray = kept.filter((path) => judge(path, context.caller, context.snapshot).verdict !== 'ok');
    beginEdit(journal, stray, { ...call, stray: true });
    beginEdit(
      journal,
      kept.filter((path) => !stray.includes(path)),
      call,
    );
  });
}

export function endSave(context: Context, paths: readonly string[]): void {
  record(context, (journal, call) => endEdit(journal, paths.slice(0, MOST_FILES), call));
}

/** From here on the person's saves are on record, though no agent has worked here yet. */
export function beginRecording({ location }: Snapshot): void {
  if (location.kind !== 'plain' && location.trusted) notePerson(ensureJournal(location));
}

/** Hooks or contracts are the opt-in, so a worktree with neither gets no record. */
function record({ snapshot, caller }: Context, write: (journal: Journal, call: EditCall) => void): void {
  if (snapshot.inUse) beginRecording(snapshot);
  const journal = findJournal(snapshot.location);
  if (!journal || !hasSessions(journal)) return;
  const claim = workingClaim(caller, snapshot);
  const session = notePerson(journal);
  if (session.claim !== claim?.id) changeSession(journal, session, { claim: claim?.id });
  write(journal, { how: 'edit', session: PERSON, work: claim?.work, id: String(process.pid) });
}

/** Where the person stands in a file after some saves. */
export interface SavedFile {
  /** It has changes of theirs to take back. */
  hasLines: boolean;
  /** Others' lines that the saves removed. */
  losses: FileLoss[];
  /** The live agents whose lines the saves changed or removed. */
  agents: string[];
}

/**
 * By path, for the saves after the time `since` that are on record. A file that `isWatched` turns down is read only
 * where an agent has written. Each agent hears once that the person is at its lines.
 */
export async function readSaves(
  { snapshot }: Context,
  paths: readonly string[],
  since: number,
  isWatched: (path: string) => boolean,
): Promise<Map<string, SavedFile>> {
  const journal = findJournal(snapshot.location);
  if (!journal) return new Map();
  const standingOf = standings(readSessions(journal), [], Date.now(), snapshot.integration.sessionMinutes);
  const isLiveAgent = (id: string | null): id is string => standingOf(id) === 'guarded';
  const wanted = paths.filter((path) =>
    isWatched(path) ? mayHoldWork(journal, path, (id) => id === PERSON) : mayHoldWork(journal, path, isLiveAgent),
  );

  const saved = new Map<string, SavedFile>();
  for (const file of wanted.length > 0 ? (await readWork(journal, wanted)).files : []) {
    const { path, weave, entries } = file;
    const isOwn = ownChange(entries);
    const isMovedHere =
      weave.some((line) => line.moved && !line.inHead && !line.removed) ||
      versionsIn(entries).some(({ at, movedFrom }) => movedFrom && at > since);
    const losses = lostBySaves(weave, entries, since).filter(({ session }) => session !== PERSON);
    const changed = changesOfOthers(weave.filter(({ removed }) => removed && removed.at > since)).flatMap(
      ({ later, earlier }) => (later === PERSON ? [earlier] : []),
    );
    const agents = [...new Set([...changed, ...losses.map(({ session }) => session)])].filter(isLiveAgent);
    saved.set(path, {
      hasLines: (isMovedHere && filesOf([file], [PERSON]).length > 0) || weave.flatMap(strokesOf).some(isOwn),
      losses: losses.map((loss) => ({ ...loss, path })),
      agents,
    });
    // Tidying some of an agent's lines loses no work, but taking all of them may.
    const left = new Set(uncommittedLines(weave).map(({ stroke }) => stroke.session));
    noteDiscarded(
      journal,
      losses.flatMap((loss) => (isAgent(loss.session) && !left.has(loss.session) ? { ...loss, path } : [])),
    );
    for (const id of agents.filter((earlier) => isNewDependency(journal, file, PERSON, earlier)))
      tellSession(
        journal,
        id,
        oneLine(`The person changed lines of this session in ${path}. Read them again before you edit there.`),
      );
  }
  return saved;
}

/** What is missing by now, through the person's saves and deletions after a time. */
export async function removedSince(context: Context, paths: readonly string[], since: number): Promise<FileLoss[]> {
  const { files } = await readWork(requireSessions(context).journal, paths);
  return files.flatMap(({ path, weave, entries }) =>
    lostBySaves(weave, entries, since).map((loss) => ({ ...loss, path })),
  );
}

/** Takes the person's change out of these files, and nobody else's lines. Gives the files that it changed. */
export async function takeOutOwnChange(context: Context, paths: readonly string[]): Promise<string[]> {
  const { journal } = requireSessions(context);
  await requireSafeState(journal.location);
  const plan = ({ path, weave, entries, form, at }: FileWork) => {
    const isOwn = ownChange(entries);
    const [{ later } = { later: undefined }] = changesOfOthers(
      weave.filter(({ added }) => added && isOwn(added)),
    ).filter((found) => found.later !== PERSON);
    if (later !== undefined)
      throw new RemitError(
        'refused',
        'depends_on',
        `${later ?? 'Somebody'} has since changed your lines in ${path}, so they stay. Take them out by hand.`,
      );
    const undone = undo(weave, isOwn, at + 1);
    if (form.has([...onDisk(weave), ...onDisk(undone)])) return { weave: undone, call: {} };
    throw new RemitError(
      'refused',
      'nothing_to_undo',
      `Remit has no copy of ${path}, which is too large. Put it back by hand.`,
    );
  };
  return rewriteFiles(journal, (await readWork(journal, paths)).files, plan, 'remit undo');
}
