import type { Claim } from '../../../core/ledger/rules/claim';
import type { LedgerEvent } from '../../../core/ledger/rules/events';
import type { LedgerState } from '../../../core/ledger/rules/state';
import type { TaskEvent } from './facts';

/**
 * Each task's events, oldest first: the `recent` ones, after what the ledger's state still knows of older ones. So a
 * claim keeps its start and its deliveries however long ago they were.
 */
export function eventsByTask({ claims, ended }: LedgerState, recent: readonly LedgerEvent[]): Map<string, TaskEvent[]> {
  const events = new Map(recent.filter((event) => 'claim' in event).map((event) => [event.id, event]));
  const started = new Set([...events.values()].flatMap((event) => (event.type === 'claimed' ? event.claim : [])));
  const older = [
    ...ended.flatMap(({ delivery, end }) => (delivery ? [delivery, end] : [end])),
    ...claims.filter(({ id }) => !started.has(id)).map(startOf),
    ...claims.flatMap(({ records }) => records),
  ]
    .filter(({ id }) => !events.has(id))
    .sort((a, b) => a.at.localeCompare(b.at));

  const byTask = new Map<string, TaskEvent[]>();
  for (const event of [...older, ...events.values()]) {
    const known = byTask.get(event.task);
    if (known) known.push(event);
    else byTask.set(event.task, [event]);
  }
  return byTask;
}

function startOf(claim: Claim): TaskEvent {
  const { id, task, since, owner, clone } = claim;
  return { version: 1, type: 'claimed', id, at: since, by: owner, clone, claim: id, task, grant: claim, changes: [] };
}
