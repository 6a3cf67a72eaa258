import type { Cli } from '../cli';
import { addExclusive, addRun, addWait } from './exclusive';
import { addExplain } from './explain';
import { addNext } from './next';
import { addPlan } from './plan';

export function addCoordination(cli: Cli): void {
  for (const add of [addPlan, addRun, addExclusive, addWait, addNext, addExplain]) add(cli);
}
