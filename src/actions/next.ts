import { INTEGRATION_FILE } from '../model/contracts/types';
import { formatNumber } from '../model/counters';
import { RemitError } from '../model/errors';
import { some } from '../model/text';
import { highestNumber } from '../repo/numbers';
import { record } from './record';
import type { Context } from './session';

export interface NextNumber {
  id: string;
  counter: string;
  n: number;
}

/** Takes a number that nobody else gets, above all that were given out or are in the files. */
export async function nextNumber(context: Context, name: string): Promise<NextNumber> {
  const { location, integration } = context.snapshot;
  const counter = Object.hasOwn(integration.counters, name) ? integration.counters[name] : undefined;
  if (!counter) {
    const known = Object.keys(integration.counters);
    throw new RemitError(
      'input',
      'counter_unknown',
      `There is no counter "${name}". ${known.length > 0 ? `Use one of ${some(known, 10)}, or declare` : 'Declare'} it in ${INTEGRATION_FILE}, like this: counters: {ADR: {format: "ADR-{n:4}", scan: docs/adr/}}`,
    );
  }
  const highest = await highestNumber(location, counter);
  let n = 0;
  await record(context, ({ counters }) => {
    n = Math.max(highest, counters.find((entry) => entry.name === name)?.last ?? 0) + 1;
    return { type: 'numbered', counter: name, n, value: formatNumber(counter, n), task: context.session.claim?.task };
  });
  return { id: formatNumber(counter, n), counter: name, n };
}
