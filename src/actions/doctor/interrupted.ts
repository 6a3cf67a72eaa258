import { count } from '../../model/text';
import { readLanding } from '../../repo/gate/store';
import { readHolds, withHold } from '../../repo/holds';
import type { Location } from '../../repo/location';
import { abandonedScratch, removeAbandonedScratch } from '../../repo/scratch';
import { finishInterrupted } from '../gate/land';
import { openContext } from '../session';
import type { Fault } from './doctor';

export function* examineLanding(location: Location): Generator<Fault> {
  const isIntegrating = readHolds(location).some(({ names }) => names.includes('integrate'));
  const landing = isIntegrating ? undefined : readLanding(location);
  if (!landing) return;
  yield {
    code: 'integration_interrupted',
    message: `The target may hold a part of ${landing.task}.`,
    mend: () =>
      withHold(
        location,
        'integrate',
        { command: 'remit doctor' },
        async () => (await finishInterrupted(await openContext(location.root, {}))) ?? 'That is over.',
      ),
  };
}

export function* examineScratch(location: Location): Generator<Fault> {
  const { length } = abandonedScratch(location);
  if (length === 0) return;
  yield {
    code: 'leftovers',
    message: `Killed processes left ${count(length, 'scratch worktree')}.`,
    mend() {
      removeAbandonedScratch(location);
      return 'That is cleaned up.';
    },
  };
}
