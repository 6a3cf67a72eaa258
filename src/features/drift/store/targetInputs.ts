import type { Location } from '../../../base/git/location';
import { gitBytes, runGit } from '../../../base/git/run';
import { diffTrees } from '../../../base/git/status';
import type { FileHash } from '../../../base/paths/change';
import { inputHash } from './inputs';

/** The newest commit of `tip` that one of `known` holds too. Commits that this clone lacks count for nothing. */
export async function lastSeenOf(location: Location, tip: string, known: string[]): Promise<string | undefined> {
  const { stdout } = await runGit(location, ['rev-list', '--no-walk', '--ignore-missing', ...known, '--']);
  const commits = stdout.toString().split('\n').filter(Boolean);
  if (commits.length === 0) return undefined;
  return (await runGit(location, ['merge-base', tip, ...commits])).stdout.toString().trim() || undefined;
}

/** The inputs that differ between two commits, hashed as `to` has them. */
export async function changedInputs(
  location: Location,
  from: string,
  to: string,
  isInput: (file: string) => boolean,
): Promise<FileHash[]> {
  const changes = (await diffTrees(location, from, to)).filter(({ path }) => isInput(path));
  if (changes.length === 0) return [];
  const input = changes.map(({ oid }) => `${oid}\n`).join('');
  const output = await gitBytes(location, ['cat-file', '--batch'], { input });
  let at = 0;
  return changes.map(({ path }) => {
    const start = output.indexOf('\n', at) + 1;
    // The header is "<id> <type> <size>", or "<id> missing" for a deleted file.
    const size = output.toString('latin1', at, start).split(' ')[2];
    at = size === undefined ? start : start + Number(size) + 1;
    return { path, sha256: size === undefined ? null : inputHash(output.subarray(start, at - 1)) };
  });
}
