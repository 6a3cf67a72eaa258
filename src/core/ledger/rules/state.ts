import { applyToTeam, type Team } from '../../remote/rules/team';
import type { LedgerEvent } from './events';
import { NO_TOTALS, type Totals } from './totals';

export type { EndedClaim } from './totals';

/** What this clone's numbered log adds up to. */
export interface LedgerState extends Totals {
  /** The number of the last event. */
  seq: number;
  /** Present while the ledger is shared through a remote. */
  team?: Team;
}

export const EMPTY_LEDGER: LedgerState = { seq: 0, ...NO_TOTALS };

export function applyEvent(state: LedgerState, event: LedgerEvent): LedgerState {
  const { seq, team, claims, ended, counters, merged } = state;
  const after = applyToTeam(merged ? { claims, ended, counters, merged } : { claims, ended, counters }, team, event);
  return { seq: seq + 1, ...after.totals, ...(after.team && { team: after.team }) };
}
