// Lets a hook tell from file times alone that a claim's drift is what it was. It starts no process and hashes nothing.
import path from 'node:path';
import { bestEffort, readStored, replaceFile, statOf, storedText } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { branchSigns } from '../../../base/git/signs';
import type { Claim } from '../../../core/ledger/rules/claim';

export interface InputWatch {
  /** The files and folders whose change may be drift, from the root. */
  paths: string[];
  /** Undefined when something changed so lately that it could change again and look the same. */
  signature?: string;
  notice?: { key: string; text: string };
}

const CLOCK_RESOLUTION_MS = 25;

export const inputsDir = ({ stateDir }: Location, work: string): string => path.join(stateDir, 'inputs', work);
const watchFile = (location: Location, { work }: Claim) => path.join(inputsDir(location, work), 'watch.json');

/** The last look at the claim's inputs, unless something has moved since. */
export function readWatch(location: Location, claim: Claim): InputWatch | undefined {
  const watch = readStored(watchFile(location, claim)) as InputWatch | undefined;
  return watch?.signature && watch.signature === signatureOf(location, claim, watch.paths) ? watch : undefined;
}

export function writeWatch(location: Location, claim: Claim, watch: InputWatch): void {
  bestEffort(() => replaceFile(watchFile(location, claim), storedText(watch)));
}

/** Covers the claim's history, these paths, and every file in which git may keep the target's tip. */
export function signatureOf(location: Location, claim: Claim, paths: readonly string[]): string | undefined {
  const files = [
    ...paths.map((file) => `${location.root}/${file}`),
    ...(claim.target === undefined ? [] : branchSigns(location, claim.target)),
  ];
  const now = Date.now();
  let signature = `${claim.id} ${claim.records.length}`;
  for (const file of files) {
    const stats = statOf(file);
    if (stats && Math.abs(now - stats.ctimeMs) < CLOCK_RESOLUTION_MS) return undefined;
    signature += stats ? ` ${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : ' absent';
  }
  return signature;
}
