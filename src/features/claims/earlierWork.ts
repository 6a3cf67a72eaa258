// What a new claim finds of the task's earlier one, which was released or taken over.
import { hashFiles } from '../../base/files/hashes';
import { refOf } from '../../base/git/branches';
import { hasObject, isAncestor, mergeBase } from '../../base/git/history';
import { changesSince, readStatus, type WorktreeStatus } from '../../base/git/status';
import { diffTrees } from '../../base/git/trees';
import { operands, option, some } from '../../base/text/text';
import type { Claim } from '../../core/ledger/rules/claim';
import { changedFiles } from '../../core/packages/rules/contents';
import { type Location, locationOf, type Snapshot } from '../../core/snapshot';
import { addProposal, readProposals, removeProposal } from '../proposals/store/proposals';

/** Takes up the earlier claim's proposals, and says where its files are. `snapshot` is from before `claim`. */
export async function takeUpEarlierWork(snapshot: Snapshot, claim: Claim): Promise<string[]> {
  const earlier = snapshot.claims.find(({ task }) => task === claim.task) ?? leftAtRelease(snapshot, claim.task);
  if (!earlier) return [];
  const proposed = earlier.work === claim.work ? [] : moveProposals(snapshot.location, earlier.work, claim.work);
  const there = earlier.worktree === claim.worktree ? undefined : locationOf(snapshot, { ...claim, ...earlier });
  const left = there ? await changesOnlyIn(there, earlier.base, snapshot, claim) : [];
  const { branch } = earlier;
  const committed = left.length === 0 && branch !== undefined ? await changesOnlyOn(branch, snapshot, claim) : [];
  return [
    proposed.length > 0 &&
      `Its earlier proposals for ${some(proposed)} still stand. "remit propose PATH --withdraw ${option('--task', claim.task)}" takes them back.`,
    there &&
      left.length > 0 &&
      `Earlier work on ${some(left)} stays in ${there.root}. To go on from it, run "remit claim ${operands([claim.task], '--take-over --dirty keep')}" there.`,
    branch !== undefined &&
      committed.length > 0 &&
      `Earlier work on ${some(committed)} stays on its branch. To go on from it, run "git merge ${operands([branch])}" where you work.`,
  ].filter((message) => typeof message === 'string');
}

/** Where a released claim began, if its commits are on this branch. They are not on the target, so they are still its work. */
export async function earlierBase(
  snapshot: Snapshot,
  task: string,
  { branch, head }: WorktreeStatus,
  target: string | undefined,
): Promise<string | undefined> {
  const left = leftAtRelease(snapshot, task);
  if (branch === undefined || target === undefined || branch === target || branch !== left?.branch) return undefined;
  return (await isAncestor(snapshot.location, left.base, head)) ? left.base : undefined;
}

function leftAtRelease({ ledger }: Snapshot, task: string) {
  const end = ledger.ended.find((ended) => ended.task === task)?.end;
  return end?.type === 'released' ? end.left : undefined;
}

/** Proposing puts the file back, so a proposal may be the only copy of what somebody wrote. */
function moveProposals(location: Location, from: string, to: string): string[] {
  const stored = readProposals(location, from);
  for (const { proposal, whole } of stored) addProposal(location, to, proposal, whole);
  stored.forEach(removeProposal);
  return [...new Set(stored.map(({ proposal }) => proposal.path))];
}

async function changesOnlyIn(there: Location, base: string, here: Snapshot, claim: Claim): Promise<string[]> {
  // Git may have collected the base of a claim that was released long ago.
  if (!(await hasObject(there, base))) return [];
  const files = ownPaths(here, claim, await changesSince(there, base, await readStatus(there)));
  const differences = changedFiles(await hashFiles(there.root, files), await hashFiles(here.location.root, files));
  return differences.map(({ path }) => path);
}

async function changesOnlyOn(branch: string, here: Snapshot, claim: Claim): Promise<string[]> {
  if (branch === claim.branch || branch === claim.target) return [];
  // The branch may be deleted, or on another machine.
  const fork = await mergeBase(here.location, claim.base, refOf(branch));
  return fork === undefined ? [] : ownPaths(here, claim, await diffTrees(here.location, fork, refOf(branch)));
}

function ownPaths({ ownership }: Snapshot, { terms }: Claim, changes: readonly { path: string }[]): string[] {
  return changes
    .map(({ path }) => path)
    .filter((path) => ownership.covers(terms.exclusivePaths, path) && !ownership.isShared(path));
}
