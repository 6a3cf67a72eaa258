import { hashFiles } from '../../base/files/hashes';
import { readStatus } from '../../base/git/status';
import type { Change } from '../../base/paths/change';
import type { Claim } from '../../core/ledger/rules/claim';
import type { Snapshot } from '../../core/snapshot';
import { leaveOut } from '../claims/claim';
import type { ClaimEdits } from '../edits/edits';
import { readBaseline } from '../edits/store/baselines';
import { readSightings } from '../edits/store/sightings';

/**
 * Keeps what the checks wrote in a task's worktree, such as a report, out of its packages, and gives those files.
 * `before` are the edits from before they ran.
 */
export async function leaveOutByproducts({ ownership }: Snapshot, claim: Claim, before: ClaimEdits): Promise<Change[]> {
  const { location, inTaskWorktree, own } = before;
  if (!inTaskWorktree) return [];
  const seen = readSightings(location, claim.work).filter(({ uncertain }) => !uncertain);
  const known = new Set([...own, ...seen].map(({ path }) => path));
  const baseline = new Map(readBaseline(location, claim.id).map(({ path, sha256 }) => [path, sha256]));
  const candidates = (await readStatus(location)).dirty.filter(
    ({ path }) => !known.has(path) && ownership.holderOf(path).task !== claim.task,
  );
  const hashes = await hashFiles(
    location.root,
    candidates.map(({ path }) => path),
  );
  const made = hashes.filter(({ path, sha256 }) => baseline.get(path) !== sha256);
  if (made.length > 0) leaveOut(location, claim.id, made);
  return candidates.filter(({ path }) => made.some((file) => file.path === path));
}
