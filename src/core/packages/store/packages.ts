import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../../base/errors';
import { createOnce, parseStored, readText } from '../../../base/files/files';
import { hashFile, sha256 } from '../../../base/files/hashes';
import type { Location } from '../../../base/git/location';
import { keepTrees } from '../../../base/git/trees';
import { type DeliveryPackage, deliveryPackage } from '../rules/format';
import { deliveryMarkdown } from '../rules/markdown';

export const PACKAGE_FILES = { json: 'delivery.json', markdown: 'DELIVERY.md', patch: 'changes.patch' };

export const packageDir = ({ stateDir }: Location, id: string): string => path.join(stateDir, 'deliveries', id);

/** Makes the folder of a new package. Ids sort by time, and hold nobody's text. */
export function startPackage(location: Location, now: Date): { id: string; dir: string } {
  const time = now.toISOString().replace(/[-:]/g, '').replace('T', '-').slice(0, 15);
  const id = `${time}-${crypto.randomUUID().slice(0, 8)}`;
  const dir = packageDir(location, id);
  fs.mkdirSync(dir, { recursive: true });
  return { id, dir };
}

/** Completes a package whose patch is written, and gives the hash that the ledger keeps. */
export async function sealPackage(location: Location, delivery: DeliveryPackage): Promise<string> {
  const dir = packageDir(location, delivery.id);
  const json = `${JSON.stringify(delivery, null, 2)}\n`;
  createOnce(path.join(dir, PACKAGE_FILES.markdown), deliveryMarkdown(delivery));
  createOnce(path.join(dir, PACKAGE_FILES.json), json);
  await keepTrees(location, packageRef(delivery.id), { base: delivery.base, tree: delivery.tree });
  return sha256(json);
}

/** `<ref>:base` and `<ref>:tree` are the package's two trees. */
export const packageRef = (id: string): string => `refs/remit/deliveries/${id}`;

/** Reads a package, and refuses one that is not what the ledger says was delivered. */
export async function readPackage(
  location: Location,
  delivered: { package: string; sha256: string },
): Promise<DeliveryPackage> {
  const dir = packageDir(location, delivered.package);
  const file = path.join(dir, PACKAGE_FILES.json);
  const text = readText(file);
  if (text === undefined)
    throw new RemitError('refused', 'package_missing', `The package ${dir} is not there. Deliver again.`);
  const { data } = deliveryPackage.safeParse(parseStored(text, file));
  if (
    sha256(text) !== delivered.sha256 ||
    data?.patchSha256 !== (await hashFile(path.join(dir, PACKAGE_FILES.patch)))
  ) {
    throw new RemitError(
      'refused',
      'package_altered',
      `The package ${dir} was changed after it was delivered. Deliver again.`,
    );
  }
  return data;
}
