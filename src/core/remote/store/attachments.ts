// Packages and handoffs travel in the commit of the event that announces them.
import path from 'node:path';
import { createOnce, parseStored, readBytes, readText, statOf } from '../../../base/files/files';
import { sha256 } from '../../../base/files/hashes';
import type { Location } from '../../../base/git/location';
import { readFiles } from '../../../base/git/sideStore';
import { some } from '../../../base/text/text';
import { deliveryPackage } from '../../packages/rules/format';
import { deliveryMarkdown } from '../../packages/rules/markdown';
import { HANDOFF_FILES } from '../../packages/store/handoffs';
import { PACKAGE_FILES } from '../../packages/store/packages';
import type { Parcel } from '../rules/events';

const MANIFESTS = { deliveries: PACKAGE_FILES.json, handoffs: HANDOFF_FILES.json };
/** Well under what hosts accept in one file, since a push that is refused would hold up every later event. */
const MOST_MEGABYTES = 40;

const fileOf = ({ stateDir }: Location, { kind, id }: Parcel, name: string) => path.join(stateDir, kind, id, name);
const namesOf = ({ kind }: Parcel) => [MANIFESTS[kind], PACKAGE_FILES.patch];
const nameInCommit = ({ kind, id }: Parcel, name: string) => `${kind}.${id}.${name}`;

/** The files that go into a commit for this parcel. */
export function packParcel(location: Location, parcel: Parcel): [string, Buffer][] {
  if (whyWithheld(location, parcel) !== undefined) return [];
  return namesOf(parcel).flatMap((name) => {
    const content = readBytes(fileOf(location, parcel, name));
    return content ? [[nameInCommit(parcel, name), content]] : [];
  });
}

/** Why a parcel stays on this machine. What is pushed to the ledger stays there for good. */
export function whyWithheld(location: Location, parcel: Parcel): string | undefined {
  const sizes = namesOf(parcel).map((name) => statOf(fileOf(location, parcel, name))?.size ?? 0);
  if (Math.max(...sizes) > MOST_MEGABYTES * 2 ** 20) return `it is larger than ${MOST_MEGABYTES} MB`;
  const file = fileOf(location, parcel, MANIFESTS[parcel.kind]);
  const manifest = deliveryPackage.pick({ secrets: true }).safeParse(parseStored(readText(file), file));
  const secrets = manifest.data?.secrets.map((secret) => `${secret.path}:${secret.line}`) ?? [];
  return secrets.length > 0 ? `${some(secrets)} looks like a secret` : undefined;
}

/** Writes a parcel's files where a local one would be. One that is not what its event announced is left out. */
export async function unpackParcel(location: Location, parcel: Parcel, commit: string): Promise<void> {
  const file = fileOf(location, parcel, MANIFESTS[parcel.kind]);
  if (statOf(file)) return;
  const names = namesOf(parcel).map((name) => `${commit}:${nameInCommit(parcel, name)}`);
  const [manifest, patch] = await readFiles(location, names);
  if (!manifest || !patch || sha256(manifest) !== parcel.sha256) return;
  if (parcel.kind === 'deliveries') {
    const { data } = deliveryPackage.safeParse(parseStored(manifest.toString(), file));
    if (data?.id !== parcel.id) return;
    createOnce(fileOf(location, parcel, PACKAGE_FILES.markdown), deliveryMarkdown(data));
  }
  createOnce(fileOf(location, parcel, PACKAGE_FILES.patch), patch);
  // The manifest comes last, so a parcel that has one is whole.
  createOnce(file, manifest);
}
