import { readBlobs } from '../../../base/git/blobs';
import type { Location } from '../../../base/git/location';
import { diffTrees } from '../../../base/git/trees';
import type { FileHash } from '../../../base/paths/change';
import { inputHash } from './inputs';

/** The inputs that differ between two commits, hashed as `to` has them. */
export async function changedInputs(
  location: Location,
  from: string,
  to: string,
  isInput: (file: string) => boolean,
): Promise<FileHash[]> {
  const changes = (await diffTrees(location, from, to)).filter(({ path }) => isInput(path));
  const contents = await readBlobs(
    location,
    changes.map(({ oid }) => oid),
  );
  return changes.map(({ path }, index) => ({ path, sha256: contents[index] ? inputHash(contents[index]) : null }));
}
