import fs from 'node:fs';
import path from 'node:path';
import { createOnce, readBytes } from '../../../base/files/files';
import { sha256 } from '../../../base/files/hashes';
import type { Location } from '../../../base/git/location';

export const asideDir = ({ stateDir }: Location): string => path.join(stateDir, 'damaged');

/** Keeps a copy of a file that is about to be replaced. The name follows the content, so no copy overwrites another. */
export function copyAside(location: Location, file: string): void {
  const content = readBytes(file);
  if (content)
    createOnce(path.join(asideDir(location), `${sha256(content).slice(0, 8)}-${path.basename(file)}`), content);
}

export function moveAside(location: Location, file: string): void {
  copyAside(location, file);
  fs.rmSync(file, { force: true });
}
