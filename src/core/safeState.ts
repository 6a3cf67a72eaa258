import { RemitError } from '../base/errors';
import { currentBranch, findBranch } from '../base/git/branches';
import { isAncestor, resolveCommit } from '../base/git/history';
import type { Location } from '../base/git/location';
import { operationIn, wayOutOf } from '../base/git/operations';
import { operands, shellWord } from '../base/text/text';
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

/** A rebase or an amend takes the base out of the claim's own branch too, and that is ordinary work. */
export async function hasLeftBase(location: Location, { base, branch }: Claim): Promise<boolean> {
  // Before the first commit the base is no commit, and every branch is above it.
  if ((await isAncestor(location, base, 'HEAD')) || !(await resolveCommit(location, base))) return false;
  return (await currentBranch(location)) !== (branch && (await findBranch(location, branch)).name);
}
