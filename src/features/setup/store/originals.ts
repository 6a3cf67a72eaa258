import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { listFolder, readStored, replaceFile, storedText } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';

/** Whose settings: a worktree's, or the user's own. Paths are shown from `root`, and originals kept in `stateDir`. */
export type Site = Pick<Location, 'root' | 'stateDir'>;

const schema = z.object({
  /** Absent when the file did not exist. */
  before: z.string().optional(),
  after: z.string(),
  madeFolders: z.number(),
});

/** What a file held before an install and after it, so that an uninstall can put back the very bytes. */
export type Original = z.infer<typeof schema>;

/** A damaged record counts as none: Remit's entries can be taken out without it. */
export const readOriginal = (site: Site, file: string): Original | undefined =>
  schema.safeParse(readStored(recordFile(site, file))).data;

export function saveOriginal(site: Site, file: string, original: Original): void {
  const record = recordFile(site, file);

  // Settings may hold tokens, so only their owner may read the copies.
  fs.mkdirSync(path.dirname(record), { recursive: true, mode: 0o700 });
  replaceFile(record, storedText(original));
}

export function forgetOriginal(site: Site, file: string): void {
  fs.rmSync(recordFile(site, file), { force: true });
}

export const hasOriginals = ({ stateDir }: Site): boolean => listFolder(path.join(stateDir, 'installed')).length > 0;

/** Named by the path from the state folder, which stays the same when the repository is moved. */
function recordFile({ stateDir }: Site, file: string): string {
  const hash = createHash('sha256').update(path.relative(stateDir, file)).digest('hex');
  return path.join(stateDir, 'installed', `${hash.slice(0, 16)}.json`);
}
