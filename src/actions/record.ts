import { about, type Claim, stillHeld } from '../model/claim';
import type { EventBody } from '../model/ledger/events';
import type { LedgerState } from '../model/ledger/state';
import { transact } from '../repo/ledger/write';
import { ensureCloneId } from '../repo/location';
import { type Context, personName } from './session';

/**
 * The one way into the ledger. `decide` sees the latest state and gives the event to append, or nothing, or throws to
 * refuse. It is asked again when another writer was first, so it must have no other effect that matters.
 */
export function record(
  { snapshot, session }: Context,
  decide: (state: LedgerState) => EventBody | undefined,
): Promise<LedgerState> {
  const { location } = snapshot;
  const envelope = { version: 1 as const, by: session.agent ?? personName(snapshot), clone: ensureCloneId(location) };
  return Promise.resolve(
    transact(location.stateDir, (state) => {
      const body = decide(state);
      return body && { ...envelope, id: crypto.randomUUID(), at: new Date().toISOString(), ...body };
    }),
  );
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
  return after.claims.find(({ id }) => id === claim.id) ?? claim;
}
