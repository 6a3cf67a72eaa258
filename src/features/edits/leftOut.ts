import path from 'node:path';
import { statOf } from '../../base/files/files';
import { findBranch } from '../../base/git/branches';
import { isAncestor, mergeBase } from '../../base/git/history';
import { lackedBy } from '../../base/git/merges';
import { changedPaths } from '../../base/git/trees';
import { embeddedRepositories, putAsideSince, unlistedWork } from '../../base/git/unlisted';
import type { Claim } from '../../core/ledger/rules/claim';
import type { LeftOut } from '../../core/packages/rules/format';
import type { Snapshot } from '../../core/snapshot';
import type { ClaimEdits } from './edits';
import { readSightings } from './store/sightings';

/** The task's work that a package lacks, which has this tree and carries these files and proposals. */
export async function leftOutOfPackage(
  snapshot: Snapshot,
  claim: Claim,
  edits: ClaimEdits,
  tree: string,
  carried: readonly string[],
): Promise<LeftOut[]> {
  const [unlisted, embedded, committed, putAside] = await Promise.all([
    leftOutOf(snapshot, claim, edits),
    embeddedRepositories(edits.location, edits.base, tree),
    edits.head === claim.base ? [] : committedSharedWrites(snapshot, claim),
    carried.length === 0 ? putAsideBy(snapshot, claim) : [],
  ]);
  const unproposed = committed.filter((file) => !carried.includes(file));
  return [
    ...unlisted,
    ...embedded,
    ...unproposed.map((file) => ({ path: file, kind: 'committed' as const })),
    ...putAside,
  ];
}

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

/** A task that has nothing to deliver has often left its work on another branch, or in a stash. */
async function putAsideBy({ location, ownership }: Snapshot, claim: Claim): Promise<LeftOut[]> {
  if (location.kind === 'plain') return [];
  const written = new Set(
    readSightings(location, claim.work).flatMap(({ path: file, task }) => (task === claim.task ? file : [])),
  );
  const isOwn = (file: string) =>
    ownership.covers(claim.terms.exclusivePaths, file) || (written.has(file) && ownership.isOpenTo(claim.task, file));
  return (await putAsideSince(location, Date.parse(claim.since))).flatMap(({ kind, place, paths }) => {
    const own = paths.find(isOwn);
    return own === undefined || place === claim.target ? [] : { path: own, kind, place };
  });
}

/** The shared files that the task said it would change, and that commits on its branch did change since the claim. */
export async function committedSharedWrites({ location, ownership }: Snapshot, claim: Claim): Promise<string[]> {
  const { base, target, terms } = claim;
  if (target === undefined || terms.requestedSharedWrites.length === 0) return [];
  const { commit } = await findBranch(location, target);
  const fork = commit && (await mergeBase(location, 'HEAD', commit));
  if (!commit || !fork || (await isAncestor(location, 'HEAD', commit))) return [];
  const sinceClaim = new Set(await changedPaths(location, base, 'HEAD'));
  return (await lackedBy(location, commit, fork, 'HEAD')).filter(
    (file) => sinceClaim.has(file) && ownership.isShared(file) && ownership.covers(terms.requestedSharedWrites, file),
  );
}
