import path from 'node:path';
import { type Claim, recordsOf } from '../model/claim';
import { doneRecord } from '../model/delivery/doneRecord';
import { doneRecordPath } from '../model/done';
import { replaceFile } from '../repo/files';
import { readPackage } from '../repo/packages';
import { endDoneClaims } from './endClaims';
import { proposalsOf } from './propose';
import { recordOn } from './record';
import { claimHere, type Context } from './session';
import { catchUp } from './share/sync';
import { readSnapshot } from './snapshot';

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
