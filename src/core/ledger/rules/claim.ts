import { RemitError } from '../../../base/errors';
import { operands } from '../../../base/text/text';
import type { EventOf, Grant, LedgerEvent } from './events';
import type { LedgerState } from './state';

export type LiveState = 'active' | 'paused' | 'stopped' | 'delivered';
export type ClaimState = LiveState | 'integrated' | 'released';

/** An event about a claim that goes on living. */
export type ClaimRecord = Exclude<
  Extract<LedgerEvent, { claim: string }>,
  { type: 'claimed' | 'released' | 'integrated' }
>;

/** A live hold on a contract's paths and resources, from one worktree. */
export interface Claim extends Grant {
  id: string;
  task: string;
  clone: string;
  state: LiveState;
  /** Why it was stopped or returned. */
  reason?: string;
  since: string;
  /** The worktree in which it was claimed, once it has moved. */
  home?: string;
  /** The last activity that the ledger knows of. A local heartbeat may be later. */
  renewedAt: string;
  /** Added to the lease of a claim from another machine, whose clock differs and whose renewals arrive late. */
  graceMinutes?: number;
  /** The ids that this claim replaced by takeover or handoff. */
  supersedes: readonly string[];
  /** What packages and the gate must know of its history, oldest first. A takeover inherits them. */
  records: readonly ClaimRecord[];
}

export function recordsOf<Type extends ClaimRecord['type']>(claim: Claim, type: Type): EventOf<Type>[] {
  return (claim.records as readonly LedgerEvent[]).filter((record): record is EventOf<Type> => record.type === type);
}

/** The fields by which an event names its claim. */
export const about = (claim: Claim): { claim: string; task: string } => ({ claim: claim.id, task: claim.task });

/** The claim as the ledger has it now. A transaction starts with this, since its snapshot may be old. */
export function stillHeld(state: LedgerState, claim: Claim): Claim {
  const current = state.claims.find(({ task }) => task === claim.task);
  if (current?.id === claim.id) return current;
  if (current) throw takenOver(current);
  throw new RemitError(
    'refused',
    'claim_ended',
    `The claim on ${claim.task} has ended. Claim the task again to go on.`,
  );
}

/** Whether it replaced an earlier claim with the consent of that one's holder. */
export function wasHandedOver({ owner, supersedes, records }: Claim): boolean {
  const last = records.findLast(({ type }) => type.startsWith('handoff_') && type !== 'handoff_accepted');
  return last?.type === 'handoff_offered' && last.claim === supersedes.at(-1) && last.to === owner;
}

/** How a claim came to its holder, for whoever held it before. */
export const successionText = (claim: Claim): string =>
  `${claim.task} was ${wasHandedOver(claim) ? 'handed to' : 'taken over by'} ${claim.owner}`;

export function takenOver(current: Claim): RemitError {
  return new RemitError(
    'refused',
    'claim_taken_over',
    `${successionText(current)}. Stop working on it, or agree with them and run "remit claim ${operands([current.task], '--take-over')}".`,
  );
}

export interface Lease {
  lastActivity: string;
  expires: string;
  /** An active claim whose lease lapsed. It still holds its paths. */
  stale: boolean;
}

export function leaseOf(claim: Claim, heartbeat: string | undefined, now: number): Lease {
  const lastActivity = heartbeat !== undefined && heartbeat > claim.renewedAt ? heartbeat : claim.renewedAt;
  const expires = Date.parse(lastActivity) + (claim.leaseMinutes + (claim.graceMinutes ?? 0)) * 60_000;
  return { lastActivity, expires: new Date(expires).toISOString(), stale: claim.state === 'active' && now > expires };
}

/** The `integrating` event that nothing has ended or overtaken yet. */
export function reservationOf({ records }: Claim): EventOf<'integrating'> | undefined {
  const ends = ['integrating', 'integration_undone', 'delivered', 'returned', 'finished'];
  const last = records.findLast(({ type }) => ends.includes(type));
  return last?.type === 'integrating' ? last : undefined;
}

/** The branch on which the gate has put the latest package, for a pull request. */
export function gatedBranchOf({ records }: Claim): EventOf<'finished'>['gated'] {
  const last = records.findLast(({ type }) => type === 'finished' || type === 'delivered' || type === 'returned');
  return last?.type === 'finished' ? last.gated : undefined;
}
