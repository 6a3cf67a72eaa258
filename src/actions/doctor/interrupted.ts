import { readLanding } from '../../repo/gate/store';
import { readHolds, withHold } from '../../repo/holds';
import type { Location } from '../../repo/location';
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
