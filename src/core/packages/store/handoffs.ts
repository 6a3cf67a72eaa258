// An offer is a folder of two plain files, which with the base commit are all that a receiver needs.
import fs from 'node:fs';
import path from 'node:path';
import { isRemitError, RemitError } from '../../../base/errors';
import { createOnce, parseStored, readText } from '../../../base/files/files';
import { hashFile, sha256 } from '../../../base/files/hashes';
import type { Location } from '../../../base/git/location';
import { patchedTree, writePatch } from '../../../base/git/patch';
import type { LedgerEvent } from '../../ledger/rules/events';
import type { Offer } from '../../ledger/rules/offer';
import { secretsInProposals } from '../rules/contents';
import { type Handoff, handoffFormat } from '../rules/handoffFormat';
import { findSecrets } from './secrets';

export const HANDOFF_FILES = { json: 'handoff.json', patch: 'changes.patch' };

const handoffDir = ({ stateDir }: Location, id: string): string => path.join(stateDir, 'handoffs', id);

/** Writes the folder, and gives the hash that the ledger keeps. */
export async function writeHandoff(
  location: Location,
  draft: Omit<Handoff, 'patchSha256' | 'secrets'>,
): Promise<{ handoff: Handoff; sha256: string }> {
  const dir = handoffDir(location, draft.id);
  const patch = path.join(dir, HANDOFF_FILES.patch);
  fs.mkdirSync(dir, { recursive: true });
  await writePatch(location, draft.base, draft.tree, patch);
  const secrets = [
    ...(await findSecrets(patch)),
    ...secretsInProposals(draft.proposals.map(({ proposal }) => proposal)),
  ];
  const handoff = { ...draft, patchSha256: (await hashFile(patch)) ?? '', secrets };
  const json = `${JSON.stringify(handoff, null, 2)}\n`;
  createOnce(path.join(dir, HANDOFF_FILES.json), json);
  return { handoff, sha256: sha256(json) };
}

export function removeHandoff(location: Location, id: string): void {
  fs.rmSync(handoffDir(location, id), { recursive: true, force: true });
}

/** Reads an offer, and refuses one that is not what the ledger says was offered. */
export async function readHandoff(location: Location, offer: Offer): Promise<Handoff> {
  const dir = handoffDir(location, offer.handoff);
  const file = path.join(dir, HANDOFF_FILES.json);
  const text = readText(file);
  if (text === undefined)
    throw new RemitError('refused', 'handoff_missing', `The offer ${dir} is not there. Ask the owner to offer again.`);
  const { data } = handoffFormat.safeParse(parseStored(text, file));
  const patchSha256 = await hashFile(path.join(dir, HANDOFF_FILES.patch));
  if (sha256(text) !== offer.sha256 || data?.id !== offer.handoff || data.patchSha256 !== patchSha256)
    throw altered(dir);
  return data;
}

/** The offers among `events` that were accepted. One that is missing or altered vouches for nothing, and is left out. */
export async function acceptedHandoffs(location: Location, events: readonly LedgerEvent[]): Promise<Handoff[]> {
  const accepted = new Set(events.flatMap((event) => (event.type === 'handoff_accepted' ? event.handoff : [])));
  const handoffs: Handoff[] = [];
  for (const event of events) {
    if (event.type !== 'handoff_offered' || !accepted.has(event.handoff)) continue;
    try {
      handoffs.push(await readHandoff(location, event));
    } catch (error) {
      if (!isRemitError(error) || error.kind !== 'refused') throw error;
    }
  }
  return handoffs;
}

/** Rebuilds the offer's tree in this clone from its base and patch, and refuses when another tree comes out. */
export async function unpackHandoff(location: Location, { id, base, tree }: Handoff): Promise<void> {
  const dir = handoffDir(location, id);
  if ((await patchedTree(location, base, path.join(dir, HANDOFF_FILES.patch))) !== tree) throw altered(dir);
}

const altered = (dir: string) =>
  new RemitError(
    'refused',
    'handoff_altered',
    `The offer ${dir} does not match its hashes. Ask the owner to offer again.`,
  );
