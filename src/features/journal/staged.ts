// Whose lines are staged.
import { readBlobs } from '../../base/git/blobs';
import { stagedEntries } from '../../base/git/checkout';
import type { Location } from '../../base/git/location';
import type { TreeEntry } from '../../base/git/trees';
import { rebase } from './rules/rebase';
import { writersTaken } from './rules/takings';
import { fileModeOf } from './store/form';
import type { FileWork } from './work';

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
  return files.map((file) => {
    const entry = entries.get(file.path);
    return {
      ...file,
      weave: rebase(file.weave, entry ? file.form.ofStored(byPath.get(file.path), fileModeOf(entry)) : [], file.at),
    };
  });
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
