// The dirty files that a claim left out, as they were then.
import fs from 'node:fs';
import path from 'node:path';
import { readStored, replaceFile, storedText } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import type { FileHash } from '../../../base/paths/change';

const baselineFile = ({ stateDir }: Location, claim: string) => path.join(stateDir, 'baselines', `${claim}.json`);

export function readBaseline(location: Location, claim: string): FileHash[] {
  return (readStored(baselineFile(location, claim)) as { files: FileHash[] } | undefined)?.files ?? [];
}

export function writeBaseline(location: Location, claim: string, files: readonly FileHash[]): void {
  if (files.length === 0) removeBaseline(location, claim);
  else replaceFile(baselineFile(location, claim), storedText({ files }));
}

export function removeBaseline(location: Location, claim: string): void {
  fs.rmSync(baselineFile(location, claim), { force: true });
}
