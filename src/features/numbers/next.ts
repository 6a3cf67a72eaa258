import { RemitError } from '../../base/errors';
import { some } from '../../base/text/text';
import type { Context } from '../../core/context';
import { type Counter, INTEGRATION_FILE } from '../../core/contracts/rules/types';
import { record } from '../../core/ledger/record';
import type { Snapshot } from '../../core/snapshot';
import { formatNumber } from './rules/counters';
import { highestNumber } from './store/numbers';

export interface NextNumber {
  id: string;
  counter: string;
  n: number;
}

/** Takes a number that nobody else gets, above all that were given out or are in the files. */
export async function nextNumber(context: Context, name: string): Promise<NextNumber> {
  const { location } = context.snapshot;
  const declared = requireCounters(context.snapshot);
  const counter = Object.hasOwn(declared, name) ? declared[name] : undefined;
  if (!counter) {
    const message = `There is no counter "${name}". Use one of ${some(Object.keys(declared), 10)}, or declare it in ${INTEGRATION_FILE}.`;
    throw new RemitError('input', 'counter_unknown', message);
  }
  const highest = await highestNumber(location, counter);
  let n = 0;
  await record(context, ({ counters }) => {
    n = Math.max(highest, counters.find((entry) => entry.name === name)?.last ?? 0) + 1;
    return { type: 'numbered', counter: name, n, value: formatNumber(counter, n), task: context.caller.claim?.task };
  });
  return { id: formatNumber(counter, n), counter: name, n };
}

export function requireCounters({ integration: { counters } }: Snapshot): Record<string, Counter> {
  if (Object.keys(counters).length > 0) return counters;
  const example = 'counters: {ADR: {format: "ADR-{n:4}", scan: docs/adr/}}';
  throw new RemitError(
    'input',
    'counter_unknown',
    `There are no counters. Declare one in ${INTEGRATION_FILE}: ${example}`,
  );
}
