import path from 'node:path';
import { replaceFile } from '../../base/files/files';
import { claimHere, type Context } from '../../core/context';
import { doneRecordPath } from '../../core/contracts/rules/done';
import { recordOn } from '../../core/ledger/record';
import { type Claim, recordsOf } from '../../core/ledger/rules/claim';
import { readPackage } from '../../core/packages/store/packages';
import { catchUp } from '../../core/remote/sync';
import { requireSafeState } from '../../core/safeState';
import { readSnapshot } from '../../core/snapshot';
import { endDoneClaims } from '../claims/endClaims';
import { proposalsOf } from '../proposals/propose';
import { doneRecord } from './rules/doneRecord';

export interface Finished {
  claim: Claim;
  /** The done record, from the root. */
  record: string;
  /** False while the record has yet to reach the target. */
  integrated: boolean;
  /** The shared artifacts whose proposals only the record now holds. */
  unapplied: string[];
}

/** Writes the done record without integrating. The claim ends when the record reaches its target. */
export async function finishTask(asked: Context, summary?: string): Promise<Finished> {
  const context = await catchUp(asked);
  const { location } = context.snapshot;
  const held = claimHere(context);
  await requireSafeState(location, held);
  const delivered = recordsOf(held, 'delivered').at(-1);
  const delivery = delivered && (await readPackage(location, delivered));
  const proposals = proposalsOf(context, held);
  const claim = await recordOn(context, held, { type: 'finished' });
  const record = doneRecordPath(claim.task);
  const text = doneRecord({ claim, at: new Date().toISOString(), summary, delivery, unapplied: proposals });
  replaceFile(path.join(location.root, record), text);
  const ended = await endDoneClaims({ ...context, snapshot: await readSnapshot(location, context.snapshot) });
  const unapplied = [...new Set(proposals.map((proposal) => proposal.path))];
  return { claim, record, integrated: ended.some(({ id }) => id === claim.id), unapplied };
}
