import { option } from '../../../base/text/text';
import { RemitError } from '../../../base/errors';
import type { Claim } from './claim';
import type { EventOf } from './events';

export type Offer = EventOf<'handoff_offered'>;

/** The claim's offer that nobody has answered. A later offer replaces it, and a takeover ends it. */
export function pendingOffer({ id, records }: Claim): Offer | undefined {
  const latest = records.findLast(({ type }) => type.startsWith('handoff_'));
  return latest?.type === 'handoff_offered' && latest.claim === id ? latest : undefined;
}

/** As `pendingOffer`, for an answer. With `seen`, it must still be the offer that the answer is about. */
export function requireOffer(task: string, claim: Claim | undefined, seen?: string): { claim: Claim; offer: Offer } {
  const offer = claim && pendingOffer(claim);
  if (!claim || !offer) {
    throw new RemitError(
      'refused',
      'handoff_not_offered',
      `No handoff of ${task} is on offer. Its owner makes one with "remit handoff ${option('--task', task)} --to OWNER".`,
    );
  }
  if (seen !== undefined && offer.handoff !== seen) {
    throw new RemitError(
      'refused',
      'handoff_replaced',
      `${task} was offered anew meanwhile. Read the new offer first.`,
    );
  }
  return { claim, offer };
}
