import { readCloneId } from '../../base/git/location';
import { worktreesOf } from '../../base/git/worktrees';
import { readHeartbeat } from '../../core/callers/store/activity';
import type { Problem } from '../../core/contracts/rules/types';
import { type Claim, type ClaimState, type Lease, leaseOf, recordsOf } from '../../core/ledger/rules/claim';
import type { LedgerEvent } from '../../core/ledger/rules/events';
import { readHistory } from '../../core/ledger/store/read';
import type { Preflight } from '../../core/ownership/rules/preflight';
import type { Snapshot } from '../../core/snapshot';
import { preflightTerms } from '../claims/preflight';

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
  target: string | null;
  base: string;
  exclusivePaths: string[];
  resources: string[];
}

export interface TaskView extends Preflight {
  task: string;
  title: string;
  owner: string;
  file: string;
}

export interface Status {
  claims: ClaimView[];
  /** Open tasks that nobody has claimed. */
  tasks: TaskView[];
  done: string[];
  sharedArtifacts: string[];
  problems: readonly Problem[];
}

export function statusOf(snapshot: Snapshot): Status {
  const { claims, planned, rules, ownership } = snapshot;
  const view = claimViewer(snapshot);
  return {
    claims: claims.map((claim) => view(claim)),
    tasks: planned.map(({ terms, file }) => ({
      task: terms.id,
      title: terms.title,
      owner: terms.owner,
      file,
      ...preflightTerms(snapshot, terms),
    })),
    done: rules.contracts.map(({ terms }) => terms.id).filter((task) => snapshot.isDone(task)),
    sharedArtifacts: [...ownership.sharedPatterns],
    problems: rules.problems,
  };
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
      target: claim.target ?? null,
      base,
      exclusivePaths: terms.exclusivePaths,
      resources: terms.resources,
    };
  };
}

export type LogEntry = LedgerEvent & { seq: number };

/** The last `limit` events, of one task or of all, oldest first. */
export function readLog({ location }: Snapshot, limit: number, task?: string): LogEntry[] {
  const entries: LogEntry[] = [];
  let seq = 0;
  for (const event of readHistory(location.stateDir)) {
    seq++;
    if (event.type === 'renewed' || (task !== undefined && !('task' in event && event.task === task))) continue;
    if (entries.push({ seq, ...event }) > limit) entries.shift();
  }
  return entries;
}
