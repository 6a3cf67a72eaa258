import { some } from '../../../base/text/text';
import type { Claim } from '../../../core/ledger/rules/claim';
import type { Clash, LedgerEvent, TeamEvent } from '../../../core/ledger/rules/events';
import { advance, NO_TOTALS, type Totals } from '../../../core/ledger/rules/totals';
import { clashOver, lastPackage } from '../../../core/remote/rules/team';

interface Joining {
  clone: string;
  local: Totals;
  history: readonly LedgerEvent[];
  /** Every event on the remote. */
  remote: readonly TeamEvent[];
  /** Why a claim cannot stand beside these others, if it cannot. */
  conflictOf: (claim: Claim, others: readonly Claim[]) => string | undefined;
}

/**
 * What a clone that joins must send, so that its live claims, its numbers and its latest integrations come along. Where
 * the two sides clash, the remote's stands. Planning again after the events were sent gives no more of them.
 */
export function planJoin({ clone, local, history, remote, conflictOf }: Joining): {
  events: TeamEvent[];
  clashes: Clash[];
} {
  const theirs = remote.reduce(advance, NO_TOTALS);
  const sent = new Set(remote.map(({ id }) => id));
  const missing = history
    .filter((event) => 'claim' in event || event.type === 'numbered')
    .filter(({ id }) => !sent.has(id));
  const clashes: Clash[] = [];

  // A claim that the remote still lists may have ended here meanwhile.
  const carried = new Set(theirs.claims.filter((claim) => claim.clone === clone).map(({ id }) => id));
  for (const claim of local.claims.filter((candidate) => candidate.clone === clone)) {
    const ids = [...claim.supersedes, claim.id];
    const others = theirs.claims.filter(({ id }) => !ids.includes(id));
    const isKnown = remote.some((event) => event.type === 'claimed' && event.claim === claim.id);
    const hasEnded = isKnown && !theirs.claims.some(({ id }) => id === claim.id);
    const conflict = hasEnded ? undefined : (doneBefore(claim, remote) ?? conflictOf(claim, others));
    const clash: Clash | undefined =
      conflict === undefined
        ? clashOver(claim, remote, missing)
        : { id: claim.id, kind: 'not_carried', task: claim.task, detail: conflict, package: lastPackage(claim) };
    if (clash) clashes.push(clash);
    for (const id of ids) {
      if (hasEnded || conflict !== undefined) carried.delete(id);
      else carried.add(id);
    }
  }

  const taken = new Set(remote.flatMap((event) => (event.type === 'numbered' ? `${event.n} ${event.counter}` : [])));
  const twice = missing
    .filter((event) => event.type === 'numbered')
    .filter(({ n, counter }) => taken.has(`${n} ${counter}`));
  for (const [counter, id] of new Map(twice.map((event) => [event.counter, event.id]))) {
    const values = twice.filter((event) => event.counter === counter).map(({ value }) => value);
    clashes.push({ id, kind: 'number_taken', task: counter, detail: some(values, 10) });
  }

  const integrations = new Set(local.ended.flatMap(({ end }) => (end.type === 'integrated' ? end.id : [])));
  const events = missing.filter((event) =>
    event.type === 'numbered' ? !twice.includes(event) : carried.has(event.claim) || integrations.has(event.id),
  );
  return { events, clashes };
}

function doneBefore({ task }: Claim, remote: readonly TeamEvent[]): string | undefined {
  const last = remote.findLast(
    (event) => (event.type === 'integrated' || event.type === 'claimed') && event.task === task,
  );
  return last?.type === 'integrated' ? `${last.by} has integrated it` : undefined;
}
