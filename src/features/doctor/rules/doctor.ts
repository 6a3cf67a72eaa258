import type { Claim } from '../../../core/ledger/rules/claim';
import type { LedgerEvent } from '../../../core/ledger/rules/events';

/** Something that `remit doctor` found. */
export interface Diagnosis {
  code: string;
  /** `open` needs a person, and its message says how. `mendable` is what a dry run would have mended. */
  status: 'mended' | 'mendable' | 'open';
  message: string;
}

export const isHealthy = (findings: readonly Diagnosis[]): boolean =>
  findings.every(({ status }) => status === 'mended');

/**
 * The claims that only a lost event can have left alive. Of two that conflict, the later one passed preflight against
 * the true state, so the earlier one had been released or narrowed.
 */
export function outlivedClaims(
  claims: readonly Claim[],
  history: readonly LedgerEvent[],
  conflict: (a: Claim, b: Claim) => boolean,
): Claim[] {
  const grantedAt = new Map<string, number>();
  for (const [index, event] of history.entries())
    if (event.type === 'claimed' || event.type === 'amended') grantedAt.set(event.claim, index);
  const place = ({ id }: Claim) => grantedAt.get(id) ?? -1;
  const lastLoss = history.findLastIndex(({ type }) => type === 'lost');
  return claims.filter(
    (claim) => place(claim) < lastLoss && claims.some((other) => place(other) > place(claim) && conflict(claim, other)),
  );
}

const OLDEST_GIT = [2, 38] as const;

/** Whether the output of `git version` names a release that is too old. */
export function isOldGit(output: string): boolean {
  const [major = 0, minor = 0] = /\d+\.\d+/.exec(output)?.[0].split('.').map(Number) ?? [];
  return major < OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor < OLDEST_GIT[1]);
}
