import type { Claim } from '../../ledger/rules/claim';

const CLOCKS_APART_MINUTES = 10;
const RENEWALS_PER_LEASE = 3;

/** What other machines add to a lease: their clocks may differ, and activity reaches them only with the next renewal. */
export const graceMinutes = ({ leaseMinutes }: Claim): number =>
  CLOCKS_APART_MINUTES + leaseMinutes / RENEWALS_PER_LEASE;

/** Whether the team's view of a claim's activity is so far behind its heartbeat that a push is worth making. */
export const isRenewalDue = ({ renewedAt, leaseMinutes }: Claim, heartbeat: string): boolean =>
  Date.parse(heartbeat) - Date.parse(renewedAt) >= (leaseMinutes * 60_000) / RENEWALS_PER_LEASE;
