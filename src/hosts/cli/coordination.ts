import { addExclusive, addRun, addWait } from '../../features/exclusive/cli/exclusive';
import { addExplain } from '../../features/exclusive/cli/explain';
import { addNext } from '../../features/numbers/cli';
import { addPlan } from '../../features/plan/cli';
import type { Cli } from './cli';

export function addCoordination(cli: Cli): void {
  for (const add of [addPlan, addRun, addExclusive, addWait, addNext, addExplain]) add(cli);
}
