// A claim's inputs as its owner last saw them, which is the left side of a drift's diff.
import fs from 'node:fs';
import path from 'node:path';
import { bestEffort, listFolder, readBytes, replaceFile } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import type { Claim } from '../../../core/ledger/rules/claim';
import { inputHash, readInput } from './inputs';
import { inputsDir } from './inputWatch';

/** Beyond these, the diff comes from git, which has the inputs that were committed. */
const MOST_FILES = 200;
const MOST_BYTES = 16 << 20;

export function copyInputs(location: Location, { work, inputs }: Claim): void {
  const folder = inputsDir(location, work);
  bestEffort(() => {
    const present = new Set(listFolder(folder));
    let bytes = 0;
    for (const { path: file, sha256 } of inputs.slice(0, MOST_FILES)) {
      const content = sha256 === null || present.has(sha256) ? undefined : readInput(location, file);
      if (!content || inputHash(content) !== sha256) continue;
      if ((bytes += content.length) > MOST_BYTES) return;
      replaceFile(path.join(folder, sha256), content);
    }
  });
}

export const readInputCopy = (location: Location, work: string, sha256: string): Buffer | undefined =>
  readBytes(path.join(inputsDir(location, work), sha256));

export function forgetInputs(location: Location, work: string): void {
  fs.rmSync(inputsDir(location, work), { recursive: true, force: true });
}
