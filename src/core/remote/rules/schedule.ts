import type { TeamStatus } from './text';

/** After these a new try may open a sign-in window or lock an account, so it is made seldom. */
const NEEDS_A_PERSON = ['remote_sign_in_needed', 'remote_timed_out'];
const SELDOM = 10;

/** Whether a background sync should start. Any window's or command's contact with the remote counts. */
export function isSyncDue(
  { syncedAt, failure, unsent }: Pick<TeamStatus, 'syncedAt' | 'failure' | 'unsent'>,
  intervalMs: number,
  now: number,
): boolean {
  if (!failure) return unsent > 0 || !isWithin(syncedAt, intervalMs, now);
  return !isWithin(failure.at, intervalMs * (NEEDS_A_PERSON.includes(failure.code) ? SELDOM : 1), now);
}

/** A time far in the future is not within the span either: the clock was set back. */
export const isWithin = (time: string | null | undefined, spanMs: number, now: number): boolean =>
  Math.abs(now - Date.parse(time ?? '')) < spanMs;
