import { RemitError } from '../base/errors';
import { currentBranch, findBranch } from '../base/git/branches';
import { isAncestor, mergeBase, resolveCommit } from '../base/git/history';
import type { Location } from '../base/git/location';
import { operationIn, wayOutOf } from '../base/git/operations';
import { unmergedPaths } from '../base/git/unlisted';
import { originalOf } from '../base/git/worktrees';
import { operands, shellWord, some } from '../base/text/text';
import type { Claim } from './ledger/rules/claim';

/**
 * The one check of a worktree's state, before any action that takes work from its files or puts work into them. Halfway
 * through a merge or rebase, and on a branch that lacks the claim's base, the files differ by more than the task's work.
 */
export async function requireSafeState(
  location: Location,
  claim?: Claim,
  { whileMerging = false } = {},
): Promise<void> {
  // Where git may not be started, no action can take or move work either.
  if (location.kind === 'plain' || !location.trusted) return;
  const operation = await operationIn(location);
  const hasPassingHead = operation === 'rebase' || operation === 'bisect';
  if (operation !== undefined && (hasPassingHead || !whileMerging)) {
    throw new RemitError(
      'refused',
      'operation_in_progress',
      `"git ${operation}" is under way in ${location.root}. End it with ${wayOutOf(operation)}, and run this again.`,
    );
  }
  const original = originalOf(location);
  if (original !== undefined) {
    const message = `${location.root} is a copy of the worktree ${original}, and git takes them for one. Work there, or move that one away and run "remit doctor" here.`;
    throw new RemitError('refused', 'worktree_copied', message);
  }
  const files = whileMerging ? [] : await unmergedPaths(location);
  if (files.length > 0) {
    const message = `${some(files)} still has a conflict. Settle it, run "git add ${operands(files.slice(0, 3))}", and run this again.`;
    throw new RemitError('refused', 'conflicts_unsettled', message, { files });
  }
  if (claim && (await hasLeftBase(location, claim))) throw await headMoved(location, claim);
}

export async function headMoved(location: Location, claim: Claim): Promise<RemitError> {
  const back = claim.branch === undefined ? undefined : await findBranch(location, claim.branch);
  const command = back?.commit ? shellWord(back.name) : `--detach ${claim.base.slice(0, 10)}`;
  return new RemitError(
    'refused',
    'head_moved',
    `${claim.task} started from ${claim.base.slice(0, 10)}, which the present branch lacks. Go back with "git switch ${command}", or start from here with "remit claim ${operands([claim.task], '--take-over')}".`,
  );
}

/** A rebase or an amend takes the base out of the claim's own branch too. To go on from there is ordinary work. */
export async function hasLeftBase(location: Location, { base, branch }: Claim): Promise<boolean> {
  // Before the first commit the base is no commit, and every branch is above it.
  if ((await isAncestor(location, base, 'HEAD')) || !(await resolveCommit(location, base))) return false;
  if (branch === undefined) return (await currentBranch(location)) !== undefined;
  const { commit } = await findBranch(location, branch);
  const common = commit && (await mergeBase(location, commit, 'HEAD'));
  return !common || (common !== commit && (await isAncestor(location, common, base)));
}
