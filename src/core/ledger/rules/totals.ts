import type { Claim, ClaimRecord } from './claim';
import type { EventOf, Grant, TeamEvent } from './events';

/** What a run of events adds up to. Its size follows the live claims, not the history. */
export interface Totals {
  claims: readonly Claim[];
  /** The latest claims that ended, newest first. */
  ended: readonly EndedClaim[];
  counters: readonly { name: string; last: number }[];
  /** The tasks whose work reached the target with no done record. */
  merged?: readonly string[];
}

export interface EndedClaim {
  task: string;
  owner: string;
  end: EventOf<'released' | 'integrated'>;
  delivery?: EventOf<'delivered'>;
}

export const NO_TOTALS: Totals = { claims: [], ended: [], counters: [] };

const ENDED_KEPT = 20;

export const latestEnded = (ended: readonly EndedClaim[]): EndedClaim[] =>
  [...new Map(ended.map((claim) => [claim.end.id, claim])).values()]
    .sort((a, b) => b.end.at.localeCompare(a.end.at))
    .slice(0, ENDED_KEPT);

/** Never refuses: the rules are checked before an event is written. One about a claim that has ended changes nothing. */
export function advance(state: Totals, event: TeamEvent): Totals {
  if (event.type === 'lost') return state;
  if (event.type === 'numbered') {
    const last = Math.max(event.n, state.counters.find(({ name }) => name === event.counter)?.last ?? 0);
    const others = state.counters.filter(({ name }) => name !== event.counter);
    return { ...state, counters: [...others, { name: event.counter, last }] };
  }
  if (event.type === 'claimed') {
    const previous = state.claims.find(({ task }) => task === event.task);
    const others = state.claims.filter((claim) => claim !== previous).map((claim) => joinedBy(claim, event.grant));
    const merged = state.merged?.filter((task) => task !== event.task);
    return { ...state, claims: [...others, granted(event, previous)], ...(merged && { merged }) };
  }

  const claim = state.claims.find(({ id }) => id === event.claim);
  if (!claim) return state;
  if (event.type === 'released' || event.type === 'integrated') {
    const delivery = claim.records.findLast((record) => record.type === 'delivered');
    const ended = [{ task: claim.task, owner: claim.owner, end: event, delivery }, ...state.ended];
    const claims = state.claims.filter((other) => other !== claim);
    const merged = event.type === 'integrated' && event.merged && [...(state.merged ?? []), claim.task];
    return { ...state, claims, ended: ended.slice(0, ENDED_KEPT), ...(merged && { merged }) };
  }
  const to = event.type === 'resumed' ? event.to : undefined;
  return {
    ...state,
    claims: state.claims.map((other) => (other === claim ? changed(claim, event) : joinedBy(other, to))),
  };
}

/** A claim after another has come to `place`. */
function joinedBy(claim: Claim, place: Pick<Grant, 'worktree' | 'hasNeighbours'> | undefined): Claim {
  return place?.hasNeighbours && !claim.hasNeighbours && claim.worktree === place.worktree
    ? { ...claim, hasNeighbours: true }
    : claim;
}

function granted(event: EventOf<'claimed'>, previous: Claim | undefined): Claim {
  const { grant, claim: id, task, at, clone, changes } = event;
  const records = [...(previous?.records ?? [])];
  if (changes.length > 0) {
    const { version, by } = event;
    const { terms, inputs, avoided } = grant;
    records.push({
      version,
      id: event.id,
      at,
      by,
      clone,
      type: 'amended',
      claim: id,
      task,
      terms,
      inputs,
      avoided,
      changes,
    });
  }
  const supersedes = previous ? [...previous.supersedes, previous.id] : [];
  const own = { id, task, clone, state: 'active' as const, since: at, renewedAt: at, supersedes, records };
  // Every hook call replays grants, and V8 is slow to add keys to a spread.
  return Object.assign({}, grant, own);
}

function changed(claim: Claim, event: ClaimRecord): Claim {
  // An event that was sent late, or by a slow clock, must not shorten the lease.
  const renewed = { ...claim, renewedAt: event.at > claim.renewedAt ? event.at : claim.renewedAt };
  const records = [...claim.records, event];
  switch (event.type) {
    case 'renewed':
    case 'proposed':
      return renewed;
    case 'paused':
      return { ...renewed, state: 'paused', reason: undefined };
    case 'resumed': {
      const { to, agent = claim.agent } = event;
      const left = {
        home: claim.home ?? claim.worktree,
        branch: undefined,
        hasNeighbours: undefined,
        origin: undefined,
      };
      return { ...renewed, ...(to && { ...left, ...to }), state: 'active', reason: undefined, agent };
    }
    case 'stopped':
      return { ...renewed, records, state: 'stopped', reason: event.reason };
    case 'returned':
      return { ...renewed, records, state: 'active', reason: event.reason };
    case 'delivered': {
      const unchanged = claim.state === 'delivered' ? 'active' : claim.state;
      return { ...renewed, records, state: event.failed ? unchanged : 'delivered', reason: undefined };
    }
    case 'amended': {
      const owner = event.terms.owner === claim.terms.owner ? claim.owner : event.terms.owner;
      return { ...renewed, records, owner, terms: event.terms, inputs: event.inputs, avoided: event.avoided };
    }
    case 'classified':
      return { ...renewed, avoided: claim.avoided.filter((path) => !event.kept.includes(path)) };
    case 'acknowledged':
      return { ...renewed, records, inputs: event.inputs };
    default:
      return { ...claim, records };
  }
}
