// The ledger's ref on the remote.
import type { RemitError } from '../../../base/errors';
import type { Location } from '../../../base/git/location';
import { askForRef, type Exchange, fetchRef, type PushFate, pushRef } from '../../../base/git/remotes';
import { LEDGER_REF } from '../rules/batch';
import { silent, transportFailure } from '../rules/failures';

/** The last commit of the remote's ledger; undefined when it has none. */
export async function remoteTip(location: Location, remote: string): Promise<string | undefined> {
  const exchange = await askForRef(location, remote, LEDGER_REF);
  if (!exchange.succeeded) throw failureOf(remote, exchange);
  return exchange.tip;
}

export async function fetchLedger(location: Location, remote: string, known: string | undefined): Promise<void> {
  const exchange = await fetchRef(location, remote, LEDGER_REF, known);
  if (!exchange.succeeded) throw failureOf(remote, exchange);
}

export interface PushFailure {
  error: RemitError;
  fate: PushFate;
}

/** Moves the remote's ledger to `commit`, but only from `expected`. Gives nothing when that worked. */
export async function pushLedger(
  location: Location,
  remote: string,
  commit: string,
  expected: string | undefined,
): Promise<PushFailure | undefined> {
  const exchange = await pushRef(location, remote, { ref: LEDGER_REF, from: expected, to: commit });
  return exchange.succeeded ? undefined : { error: failureOf(remote, exchange), fate: exchange.fate };
}

const failureOf = (remote: string, { stdout, stderr, silentFor }: Exchange) =>
  silentFor === undefined ? transportFailure(remote, `${stderr}\n${stdout}`) : silent(remote, silentFor);
