import { applyToTeam, type Team } from '../../remote/rules/team';
import type { LedgerEvent } from './events';
import { NO_STANDING, type Standing } from './standing';

export type { EndedClaim } from './standing';

/** What this clone's numbered log adds up to. */
export interface LedgerState extends Standing {
  /** The number of the last event. */
  seq: number;
  /** Present while the ledger is shared through a remote. */
  team?: Team;
}

export const EMPTY_LEDGER: LedgerState = { seq: 0, ...NO_STANDING };

export function applyEvent({ seq, team, ...standing }: LedgerState, event: LedgerEvent): LedgerState {
  const after = applyToTeam(standing, team, event);
  return { seq: seq + 1, ...after.standing, ...(after.team && { team: after.team }) };
}
