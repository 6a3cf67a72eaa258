// One file's uncommitted work, writer by writer and line by line.
import { PERSON } from '../../../core/sessions/rules/session';
import { callsOf } from './calls';
import type { Loss } from './changes';
import { type CommitEntry, entriesOf, type Entry, versionsIn } from './entries';
import { countsOf, filesOf, isUnsure, type LineCounts, type WovenFile } from './selection';
import { lossesSince, withoutRewritten } from './takings';
import { isLine, isWhole } from './tokens';
import {
  adderOf,
  changesOfOthers,
  type Choice,
  dependenciesOf,
  type Stroke,
  strokesOf,
  type Weave,
  writersOfWeave,
} from './weave';

/** What one session, or nobody known, has changed in a file. */
export interface Part extends LineCounts {
  path: string;
  session: string | null;
  /** `commit` would stop here until the file is assigned. */
  unsure: boolean;
  /** The other branch that holds these lines. */
  branch: string | null;
  /** The sessions on whose lines it built. */
  builtOn: string[];
  /** The sessions that have since changed or removed lines of its own. */
  changedBy: string[];
  /** The time of its latest change. */
  at: number;
}

export function partsOf(file: WovenFile & { entries: readonly Entry[] }): Part[] {
  const { path, weave, entries } = file;
  const dependencies = dependenciesOf(weave);
  return writersOfWeave(weave)
    .filter((session) => filesOf([file], [session]).length > 0)
    .map((session) => ({
      path,
      session,
      ...countsOf(weave, session),
      unsure: session !== null && isUnsure(weave, [session]),
      branch: (session !== null && lastCommitOf(session, weave, entries)?.branch) || null,
      builtOn: dependencies.flatMap(({ later, earlier }) => (later === session && earlier) || []),
      changedBy: [
        ...new Set(
          changesOfOthers(weave).flatMap(
            ({ later, earlier }) => (earlier === session && later !== session && later) || [],
          ),
        ),
      ],
      at: weave
        .flatMap(strokesOf)
        .reduce((latest, stroke) => (stroke.session === session ? Math.max(latest, stroke.at) : latest), 0),
    }));
}

/** The commit that Remit last made of a session's lines in a file, unless it has changed more since. */
export function lastCommitOf(session: string, weave: Weave, entries: readonly Entry[]): CommitEntry | undefined {
  const note = entriesOf(entries, 'commit').findLast(({ sessions }) => sessions.includes(session));
  const isNewer = weave.flatMap(strokesOf).some((stroke) => stroke.session === session && stroke.at > (note?.at ?? 0));
  return isNewer ? undefined : note;
}

/** Each uncommitted line that is on disk. `line` counts from 1. */
export const uncommittedLines = (weave: Weave): { line: number; token: string; stroke: Stroke }[] =>
  weave
    .filter(({ removed, token }) => !removed && (isLine(token) || isWhole(token)))
    .flatMap((line, index) => (line.inHead ? [] : { line: index + 1, token: line.token, stroke: adderOf(line) }));

/** Neighbouring lines of one writer, from `first` to `last`, which count from 1. */
export interface LineRun {
  first: number;
  last: number;
  session: string | null;
  likely: boolean;
}

export function runsOf(weave: Weave): LineRun[] {
  const runs: LineRun[] = [];
  for (const { line, stroke } of uncommittedLines(weave).filter(({ token }) => isLine(token))) {
    const { session, likely = false } = stroke;
    const run = runs.at(-1);
    if (run?.last === line - 1 && run.session === session && run.likely === likely) run.last = line;
    else runs.push({ first: line, last: line, session, likely });
  }
  return runs;
}

/** For a file that the journal has never seen. */
export const unseenPart = (path: string): Part => ({
  ...{ path, session: null, added: 0, removed: 0 },
  ...{ unsure: false, branch: null, builtOn: [], changedBy: [], at: 0 },
});

/** Whether the version `at` is the file's absence. */
const isAbsentAt = (entries: readonly Entry[], at: number | undefined) =>
  versionsIn(entries).some((version) => version.at === at && (version.size ?? version.commit) === undefined);

/** What the person's saves after a time removed: others' lines, and their own where those went with the whole file. */
export const lostBySaves = (weave: Weave, entries: readonly Entry[], since: number): Loss[] =>
  lossesSince(withoutRewritten(weave), since).filter(
    ({ by, session, at }) => by === PERSON && (session !== PERSON || isAbsentAt(entries, at)),
  );

/**
 * What the person would take back in a file: all of their lines, but none from saves that were in bounds before they strayed
 * or deleted it.
 */
export function ownChange(entries: readonly Entry[]): Choice {
  const saves = callsOf(entries).filter(({ session }) => session === PERSON);
  const last = saves.at(-1);
  const deletion = isAbsentAt(entries, last?.end) ? last : undefined;
  const since = (saves[saves.findLastIndex(({ stray }) => !stray) + 1] ?? deletion)?.at ?? 0;
  const moves = new Set(versionsIn(entries).flatMap(({ at, movedFrom }) => (movedFrom ? at : [])));
  return ({ session, at }) => session === PERSON && at > since && !moves.has(at);
}
