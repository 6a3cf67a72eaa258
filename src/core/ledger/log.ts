import type { Snapshot } from '../snapshot';
import type { LedgerEvent } from './rules/events';
import { readHistory } from './store/read';

export type LogEntry = LedgerEvent & { seq: number };

/** The last `limit` events, of one task or of all, oldest first. */
export function readLog({ location }: Snapshot, limit: number, task?: string): LogEntry[] {
  const entries: LogEntry[] = [];
  let seq = 0;
  for (const event of readHistory(location.stateDir)) {
    seq++;
    if (event.type === 'renewed' || (task !== undefined && !('task' in event && event.task === task))) continue;
    if (entries.push({ seq, ...event }) > limit) entries.shift();
  }
  return entries;
}
