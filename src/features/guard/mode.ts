import { gitSetting } from '../../base/git/config';
import { GUARD_MODES, type GuardMode } from '../../core/contracts/rules/types';
import type { Snapshot } from '../../core/snapshot';

/** Git's `remit.guard` is one person's choice, and so comes before the repository's. It costs a process. */
export function guardMode({ location, integration }: Snapshot): GuardMode {
  const chosen = gitSetting(location, 'remit.guard')?.toLowerCase();
  return GUARD_MODES.find((mode) => mode === chosen) ?? integration.guard ?? 'refuse';
}
