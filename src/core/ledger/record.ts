import { RemitError } from '../../base/errors';
import type { Context } from '../context';
import { doneByTeammate } from '../ownership/rules/preflight';
import { envelopeOf, push } from '../remote/exchange';
import { canWait, isGrant } from '../remote/rules/events';
import { isRemoteFailure } from '../remote/rules/failures';
import { isAwaited } from '../remote/rules/team';
import { clashView } from '../remote/status';
import { notGranted, sendUnsent } from '../remote/sync';
import { about, type Claim, stillHeld } from './rules/claim';
import type { EventBody, TeamEvent } from './rules/events';
import type { LedgerState } from './rules/state';
import { readLedger } from './store/read';
import { transact } from './store/write';

/**
 * The one way into the ledger. `decide` sees the latest state and gives the event to append, or nothing, or throws to
 * refuse. It is asked again when another writer was first, so it must have no other effect that matters.
 *
 * In a team, a grant counts only when its push wins, and fails offline. Any other event is kept, and sent when it can be.
 */
export async function record(
  { snapshot, caller }: Context,
  decide: (state: LedgerState) => EventBody | undefined,
): Promise<LedgerState> {
  const { location } = snapshot;
  const eventFor = (state: LedgerState): TeamEvent | undefined => {
    const body = decide(state);
    if (body?.type === 'claimed' && body.supersedes === undefined) refuseAwaited(state, body.task);
    return body && { ...envelopeOf(snapshot, caller.agent), ...body };
  };

  let event: TeamEvent | undefined;
  const state = transact(location.stateDir, (latest) => {
    event = eventFor(latest);
    return event && latest.team && isGrant(event) ? undefined : event;
  });
  if (!state.team || !event || canWait(event)) return state;

  try {
    if (isGrant(event)) {
      return await push(snapshot, (latest) => {
        const grant = eventFor(latest);
        return grant && [grant];
      });
    }
    if (location.trusted) await sendUnsent(snapshot);
  } catch (error) {
    if (!isRemoteFailure(error)) throw error;
    if (isGrant(event)) throw notGranted(error);
  }
  return readLedger(location.stateDir);
}

/** The checkout cannot tell that such a task is done, but the ledger can. */
function refuseAwaited(state: LedgerState, task: string): void {
  if (!isAwaited(state, task)) return;
  const outcome = doneByTeammate(task);
  throw new RemitError('refused', 'task_already_done', outcome.messages.join(' '), { ...outcome });
}

type WithoutClaim<Event> = Event extends { claim: string } ? Omit<Event, 'claim' | 'task'> : never;
export type ClaimEventBody = WithoutClaim<EventBody>;

/** Records an event about a claim, unless it has ended or was taken over meanwhile. Gives the claim as it is then. */
export async function recordOn(
  context: Context,
  claim: Claim,
  event: ClaimEventBody | ((current: Claim) => ClaimEventBody | undefined),
): Promise<Claim> {
  const after = await record(context, (state) => {
    const current = stillHeld(state, claim);
    const body = typeof event === 'function' ? event(current) : event;
    return body && { ...body, ...about(current) };
  });
  const current = after.claims.find(({ id }) => id === claim.id);
  // Sending the event may have brought the news that another machine had ended the claim.
  const known = context.snapshot.ledger.team?.clashes ?? [];
  const clash = after.team?.clashes.find(({ id, task }) => task === claim.task && !known.some((old) => old.id === id));
  if (current || !clash) return current ?? claim;
  const code = clash.kind === 'taken_over' ? 'claim_taken_over' : 'claim_ended';
  throw new RemitError('refused', code, clashView(context.snapshot.location, clash).message);
}
