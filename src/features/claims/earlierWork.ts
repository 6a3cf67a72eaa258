// What a new claim finds of the task's earlier one, which was released or taken over.
import { hashFiles } from '../../base/files/hashes';
import { findBranch, refOf } from '../../base/git/branches';
import { hasObject, mergeBase } from '../../base/git/history';
import { lackedBy } from '../../base/git/merges';
import { changesSince, readStatus, type WorktreeStatus } from '../../base/git/status';
import { changedPaths } from '../../base/git/trees';
import { operands, option, some } from '../../base/text/text';
import type { Terms } from '../../core/contracts/rules/types';
import type { Claim } from '../../core/ledger/rules/claim';
import { changedFiles } from '../../core/packages/rules/contents';
import { type Location, locationOf, type Snapshot } from '../../core/snapshot';
import { forkPoint } from '../edits/edits';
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

/**
 * Where a claim starts. That is HEAD, unless this branch has commits in the task's paths that the target lacks. Landing
 * the task without them would leave out work that it builds on, so it starts where the branch left the target.
 */
export async function startOfWork(
  snapshot: Snapshot,
  terms: Terms,
  status: WorktreeStatus,
  target: string | undefined,
): Promise<{ base: string; notes: string[] }> {
  const { location } = snapshot;
  const { head } = status;
  const fork = (await forkPoint(location, target, status)) ?? head;
  if (target === undefined || fork === head) return { base: head, notes: [] };
  const lacking = await lackedBy(location, (await findBranch(location, target)).ref, fork, head);
  const own = ownPaths(snapshot, terms, lacking);
  if (own.length === 0) return { base: head, notes: [] };
  return {
    base: fork,
    notes: [`This branch has commits in ${some(own)} that ${target} lacks. They are part of the task.`],
  };
}

/** The base of the claim under which the files in this worktree were first worked on, if there was one. */
export function originOfWork(snapshot: Snapshot, task: string, worktree: string, carried: boolean): string | undefined {
  const earlier = snapshot.claims.find((claim) => claim.task === task);
  if (earlier) return carried || earlier.worktree === worktree ? (earlier.origin ?? earlier.base) : undefined;
  const left = leftAtRelease(snapshot, task);
  return left?.worktree === worktree ? left.base : undefined;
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
  const changed = (await changesSince(there, base, await readStatus(there))).map(({ path }) => path);
  const files = ownPaths(here, claim.terms, changed);
  const differences = changedFiles(await hashFiles(there.root, files), await hashFiles(here.location.root, files));
  return differences.map(({ path }) => path);
}

async function changesOnlyOn(branch: string, here: Snapshot, claim: Claim): Promise<string[]> {
  if (branch === claim.branch || branch === claim.target) return [];
  // The branch may be deleted, or on another machine.
  const fork = await mergeBase(here.location, claim.base, refOf(branch));
  return fork === undefined ? [] : ownPaths(here, claim.terms, await changedPaths(here.location, fork, refOf(branch)));
}

function ownPaths({ ownership }: Snapshot, terms: Terms, paths: readonly string[]): string[] {
  return paths.filter((path) => ownership.covers(terms.exclusivePaths, path) && !ownership.isShared(path));
}

/** The journal knows a task's lines in open files by its `work`, so a new claim in the same worktree keeps that. */
export function workToGoOnWith(snapshot: Snapshot, task: string, worktree: string): string | undefined {
  const left = leftAtRelease(snapshot, task);
  return snapshot.ownership.flexible && left?.worktree === worktree ? left.work : undefined;
}
