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
import type { Attachment } from '../rules/events';

const MANIFESTS = { deliveries: PACKAGE_FILES.json, handoffs: HANDOFF_FILES.json };
/** Well under what hosts accept in one file, since a push that is refused would hold up every later event. */
const MOST_MEGABYTES = 40;

const fileOf = ({ stateDir }: Location, { kind, id }: Attachment, name: string) => path.join(stateDir, kind, id, name);
const namesOf = ({ kind }: Attachment) => [MANIFESTS[kind], PACKAGE_FILES.patch];
const nameInCommit = ({ kind, id }: Attachment, name: string) => `${kind}.${id}.${name}`;

/** The files that go into a commit for this attachment. */
export function packAttachment(location: Location, attachment: Attachment): [string, Buffer][] {
  if (whyWithheld(location, attachment) !== undefined) return [];
  return namesOf(attachment).flatMap((name) => {
    const content = readBytes(fileOf(location, attachment, name));
    return content ? [[nameInCommit(attachment, name), content]] : [];
  });
}

/** Why an attachment stays on this machine. What is pushed to the ledger stays there for good. */
export function whyWithheld(location: Location, attachment: Attachment): string | undefined {
  const sizes = namesOf(attachment).map((name) => statOf(fileOf(location, attachment, name))?.size ?? 0);
  if (Math.max(...sizes) > MOST_MEGABYTES * 2 ** 20) return `it is larger than ${MOST_MEGABYTES} MB`;
  const file = fileOf(location, attachment, MANIFESTS[attachment.kind]);
  const manifest = deliveryPackage.pick({ secrets: true }).safeParse(parseStored(readText(file), file));
  const secrets = manifest.data?.secrets.map((secret) => `${secret.path}:${secret.line}`) ?? [];
  return secrets.length > 0 ? `${some(secrets)} looks like a secret` : undefined;
}

/** Writes an attachment's files where a local one would be. One that is not what its event announced is left out. */
export async function unpackAttachment(location: Location, attachment: Attachment, commit: string): Promise<void> {
  const file = fileOf(location, attachment, MANIFESTS[attachment.kind]);
  if (statOf(file)) return;
  const names = namesOf(attachment).map((name) => `${commit}:${nameInCommit(attachment, name)}`);
  const [manifest, patch] = await readFiles(location, names);
  if (!manifest || !patch || sha256(manifest) !== attachment.sha256) return;
  if (attachment.kind === 'deliveries') {
    const { data } = deliveryPackage.safeParse(parseStored(manifest.toString(), file));
    if (data?.id !== attachment.id) return;
    createOnce(fileOf(location, attachment, PACKAGE_FILES.markdown), deliveryMarkdown(data));
  }
  createOnce(fileOf(location, attachment, PACKAGE_FILES.patch), patch);
  // The manifest comes last, so an attachment that has one is whole.
  createOnce(file, manifest);
}
