// Whose lines are staged.
import { readBlobs } from '../../base/git/blobs';
import { refreshEntries, stagedEntries, stageEntries } from '../../base/git/checkout';
import type { Location } from '../../base/git/location';
import type { TreeEntry } from '../../base/git/trees';
import { timeSlicer } from '../../base/processes/slices';
import type { Context } from '../../core/context';
import { requireSessions } from './choose';
import { rebase } from './rules/rebase';
import { withoutStaged, writersTaken } from './rules/takings';
import { fileModeOf } from './store/form';
import { type FileWork, readWork } from './work';

/** Each file's weave as it would be if HEAD had these entries. A file without one is absent there. */
export async function weavesOn(
  location: Location,
  files: readonly FileWork[],
  entries: ReadonlyMap<string, TreeEntry>,
): Promise<FileWork[]> {
  const present = files.flatMap(({ path }) => entries.get(path) ?? []);
  const blobs = await readBlobs(
    location,
    present.map(({ oid }) => oid),
  );
  const byPath = new Map(present.map(({ path }, index) => [path, blobs[index]]));
  const pause = timeSlicer();
  const rebased: FileWork[] = [];
  for (const file of files) {
    await pause();
    const entry = entries.get(file.path);
    const tokens = entry ? file.form.ofStored(byPath.get(file.path), fileModeOf(entry)) : [];
    rebased.push({ ...file, weave: rebase(file.weave, tokens, file.at) });
  }
  return rebased;
}

/** The files with what is staged taken for committed. `indexFile` is the index that git hands a hook. */
export async function weavesOnIndex(
  location: Location,
  files: readonly FileWork[],
  indexFile?: string,
): Promise<FileWork[]> {
  if (files.length === 0) return [];
  return weavesOn(
    location,
    files,
    await stagedEntries(
      location,
      files.map(({ path }) => path),
      indexFile,
    ),
  );
}

/** By path, the writers whose changes the second list takes for committed and the first does not. */
export const writersBetween = (
  before: readonly FileWork[],
  after: readonly FileWork[],
): Map<string, (string | null)[]> =>
  new Map(before.map(({ path, weave }, index) => [path, writersTaken(weave, after[index]?.weave ?? weave)]));

/** Takes these sessions' lines out of the index, and leaves all else that is staged. False where none was staged. */
export async function unstageLines(
  context: Context,
  sessions: readonly string[],
  paths: readonly string[],
): Promise<boolean> {
  const { location } = context.snapshot;
  const { head, files } = await readWork(requireSessions(context).journal, paths);
  const staged = await weavesOnIndex(location, files);
  if (![...writersBetween(files, staged).values()].flat().some((id) => id !== null && sessions.includes(id)))
    return false;
  const entries: TreeEntry[] = [];
  for (const [index, { weave, form }] of files.entries())
    entries.push(await form.toEntry(withoutStaged(weave, staged[index]?.weave ?? weave, sessions), head));
  await stageEntries(location, entries);
  await refreshEntries(location, entries);
  return true;
}
