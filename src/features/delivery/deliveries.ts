import { recordsOf } from '../../core/ledger/rules/claim';
import type { EventOf } from '../../core/ledger/rules/events';
import type { DeliveryPackage } from '../../core/packages/rules/format';
import { readPackage } from '../../core/packages/store/packages';
import type { Snapshot } from '../../core/snapshot';

export interface ListedDelivery {
  event: EventOf<'delivered'>;
  owner: string;
  /** How its claim ended, if it has. */
  end?: EventOf<'released' | 'integrated'>;
}

/** The latest delivery of each live or lately ended claim, newest first. */
export function latestDeliveries({ ledger }: Snapshot): ListedDelivery[] {
  const live = ledger.claims.flatMap((claim) =>
    recordsOf(claim, 'delivered')
      .slice(-1)
      .map((event) => ({ event, owner: claim.owner })),
  );
  const ended = ledger.ended.flatMap(({ delivery, owner, end }) => (delivery ? { event: delivery, owner, end } : []));
  return [...live, ...ended].sort((a, b) => b.event.at.localeCompare(a.event.at));
}

export const readDelivery = ({ location }: Snapshot, event: EventOf<'delivered'>): Promise<DeliveryPackage> =>
  readPackage(location, event);
