import path from 'node:path';
import { statOf } from '../../base/files/files';
import { unlistedWork } from '../../base/git/unlisted';
import type { Claim } from '../../core/ledger/rules/claim';
import type { LeftOut } from '../../core/packages/rules/format';
import type { Snapshot } from '../../core/snapshot';
import type { ClaimEdits } from './edits';

/** The task's work that git lists no change for. In a worktree of its own, that is any such work. */
export async function leftOutOf(
  { ownership }: Snapshot,
  claim: Claim,
  { location, inTaskWorktree }: Pick<ClaimEdits, 'location' | 'inTaskWorktree'>,
): Promise<LeftOut[]> {
  const patterns = claim.terms.exclusivePaths;
  const isOwn = (file: string) =>
    (inTaskWorktree && !claim.hasNeighbours) ||
    ownership.covers(patterns, file) ||
    patterns.some((pattern) => pattern.startsWith(`${file}/`));
  // Such a flag usually guards a local setting, which is no work of the task's unless it changed since the claim.
  const isOld = (file: string) => (statOf(path.join(location.root, file))?.mtimeMs ?? 0) < Date.parse(claim.since);
  return (await unlistedWork(location)).filter(
    (work) => isOwn(work.path) && !(work.kind === 'flagged' && isOld(work.path)),
  );
}
