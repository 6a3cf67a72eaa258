import { readCloneId } from '../../base/git/location';
import { worktreesOf } from '../../base/git/worktrees';
import type { Snapshot } from '../snapshot';
import { type Claim, type ClaimState, gatedBranchOf, type Lease, leaseOf, recordsOf } from './rules/claim';
import { readHeartbeat } from './store/heartbeats';

/** A claim as people and programs see it. */
export interface ClaimView extends Lease {
  id: string;
  task: string;
  title: string;
  owner: string;
  agent: string | null;
  state: ClaimState;
  /** Why it was stopped or returned. */
  reason: string | null;
  /** The stop condition that the reason names. */
  stopCondition: string | null;
  since: string;
  /** The worktree's folder; null when it is gone or on another machine. */
  worktree: string | null;
  where: 'here' | 'other_worktree' | 'other_machine' | 'gone';
  branch: string | null;
  /** The branch on which the gate has put it, for a pull request. */
  pullRequest: string | null;
  target: string | null;
  base: string;
  exclusivePaths: string[];
  resources: string[];
}

/** Views any number of claims at the cost of one look at the worktrees. Pass `state` for a claim that has just ended. */
export function claimViewer({ location }: Snapshot): (claim: Claim, state?: ClaimState) => ClaimView {
  const worktrees = new Map(
    [...worktreesOf(location)].filter(({ present }) => present).map(({ id, root }) => [id, root]),
  );
  const clone = readCloneId(location);
  return (claim, state = claim.state) => {
    const { id, task, owner, since, base, terms } = claim;
    const heartbeat = readHeartbeat(location, claim.work);
    const worktree = worktrees.get(claim.worktree) ?? null;
    const elsewhere = claim.clone === clone ? 'gone' : 'other_machine';
    return {
      id,
      task,
      title: terms.title,
      owner,
      agent: heartbeat?.agent ?? claim.agent ?? null,
      state,
      reason: claim.reason ?? null,
      stopCondition: (state === 'stopped' && recordsOf(claim, 'stopped').at(-1)?.condition) || null,
      since,
      ...leaseOf(claim, heartbeat?.at, Date.now()),
      worktree,
      where: worktree === null ? elsewhere : worktree === location.root ? 'here' : 'other_worktree',
      branch: claim.branch ?? null,
      pullRequest: gatedBranchOf(claim)?.branch ?? null,
      target: claim.target ?? null,
      base,
      exclusivePaths: terms.exclusivePaths,
      resources: terms.resources,
    };
  };
}
