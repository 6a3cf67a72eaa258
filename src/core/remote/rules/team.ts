// Hooks replay this, so it imports no schema.
import type { Claim } from '../../ledger/rules/claim';
import type { Clash, EventOf, LedgerEvent, TeamEvent } from '../../ledger/rules/events';
import { pendingOffer } from '../../ledger/rules/offer';
import { advance, latestEnded, NO_TOTALS, type Totals } from '../../ledger/rules/totals';
import { graceMinutes } from './leases';

/**
 * Where a clone stands with its team. What it shows is always the remote's events in the remote's order, and then its
 * own unsent ones. So all clones agree once each has sent and fetched.
 */
export interface Team {
  remote: string;
  /** This clone's id. */
  clone: string;
  /** The remote's last commit that this clone has taken in. */
  tip: string;
  unsent: readonly TeamEvent[];
  /** The standing at `tip`. It is kept only while there are unsent events. */
  agreed?: Totals;
  /** Tasks that other clones integrated, and whose done records this one has yet to pull. */
  awaited: readonly { task: string; at: string }[];
  clashes: readonly Clash[];
}

interface TeamTotals {
  totals: Totals;
  team?: Team;
}

export function applyToTeam(totals: Totals, team: Team | undefined, event: LedgerEvent): TeamTotals {
  switch (event.type) {
    case 'joined': {
      const { remote, clone, tip, events } = event;
      const clashes = [...(team?.clashes ?? []), ...event.clashes];
      const remotes = events.reduce(advance, NO_TOTALS);
      // Claims that ended before this clone joined are not sent, and are still its history.
      const agreed = { ...remotes, ended: latestEnded([...remotes.ended, ...totals.ended]) };
      return viewOf(agreed, { remote, clone, tip, unsent: [], awaited: awaitedAfter([], events, clone), clashes });
    }
    case 'synced':
      // After a damaged entry was given up, the later ones no longer fit. The next sync fetches their events again.
      return team?.tip === event.from ? received(totals, team, event) : { totals, team };
    case 'noted':
      return {
        totals,
        team: team && {
          ...team,
          awaited: team.awaited.filter(({ task }) => !event.arrived.includes(task)),
          clashes: team.clashes.filter(({ id }) => !event.dismissed.includes(id)),
        },
      };
    case 'left':
      return { totals: { ...totals, claims: totals.claims.filter(({ clone }) => clone === event.clone) } };
    case 'lost':
      return { totals, team };
    default:
      return {
        totals: advance(totals, event),
        team: team && { ...team, agreed: team.agreed ?? totals, unsent: [...team.unsent, event] },
      };
  }
}

function received(totals: Totals, team: Team, { tip, events }: EventOf<'synced'>): TeamTotals {
  const ids = new Set(events.map(({ id }) => id));
  const unsent = team.unsent.filter(({ id }) => !ids.has(id));
  const own = totals.claims.filter(({ clone }) => clone === team.clone);
  const found = own.flatMap((claim) => clashOver(claim, events, unsent) ?? []);
  const isClaimedAgain = ({ task }: Clash) =>
    events.some((event) => event.type === 'claimed' && event.task === task && event.clone === team.clone);
  return viewOf(events.reduce(advance, team.agreed ?? totals), {
    ...team,
    tip,
    unsent,
    awaited: awaitedAfter(team.awaited, events, team.clone),
    clashes: [...team.clashes.filter((clash) => !isClaimedAgain(clash)), ...found],
  });
}

function viewOf(atTip: Totals, team: Team): TeamTotals {
  const withGrace = (claim: Claim) =>
    claim.clone === team.clone ? claim : { ...claim, graceMinutes: graceMinutes(claim) };
  const agreed = { ...atTip, claims: atTip.claims.map(withGrace) };
  return {
    totals: team.unsent.reduce(advance, agreed),
    team: { ...team, agreed: team.unsent.length > 0 ? agreed : undefined },
  };
}

export const isAwaited = ({ team }: { team?: Team }, task: string): boolean =>
  team?.awaited.some((awaited) => awaited.task === task) === true;

function awaitedAfter(before: Team['awaited'], events: readonly TeamEvent[], clone: string): Team['awaited'] {
  const awaited = new Map(before.map(({ task, at }) => [task, at]));
  for (const event of events) {
    if (event.type === 'claimed') awaited.delete(event.task);
    if (event.type === 'integrated' && event.clone !== clone && !event.merged) awaited.set(event.task, event.at);
  }
  return [...awaited].map(([task, at]) => ({ task, at }));
}

/** How another clone's events ended this clone's claim, unless that was what its holder had asked for. */
export function clashOver(claim: Claim, events: readonly TeamEvent[], unsent: readonly TeamEvent[]): Clash | undefined {
  const end = events.find((event) =>
    event.type === 'claimed'
      ? event.supersedes === claim.id
      : (event.type === 'released' || event.type === 'integrated') && event.claim === claim.id,
  );
  if (!end || end.clone === claim.clone) return undefined;
  const hasUnsentDelivery = unsent.some((event) => event.type === 'delivered' && event.claim === claim.id);
  const wasWanted = end.type === 'integrated' || (end.type === 'claimed' && pendingOffer(claim) !== undefined);
  if (wasWanted && !hasUnsentDelivery) return undefined;
  return {
    id: end.id,
    kind: end.type === 'claimed' ? 'taken_over' : 'ended',
    task: claim.task,
    detail: end.type === 'claimed' ? [...new Set([end.by, end.grant.owner])].join(' for ') : `${end.type} by ${end.by}`,
    package: lastPackage(claim),
  };
}

export const lastPackage = ({ records }: Claim): string | undefined =>
  records.findLast((record) => record.type === 'delivered')?.package;
