import type crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { FileHash } from '../paths/change';
import { ifPresent } from './files';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- Most hook calls hash nothing, and skip loading it.
const newHash = () => (require('node:crypto') as typeof crypto).createHash('sha256');

export const sha256 = (content: string | Uint8Array): string => newHash().update(content).digest('hex');

const READ_AT_ONCE = 1 << 20;

/** Of a file's bytes, or of a symlink's target. Null for anything else, and for nothing. */
export async function hashFile(file: string): Promise<string | null> {
  const stats = ifPresent(() => fs.lstatSync(file, { throwIfNoEntry: false }));
  if (stats?.isSymbolicLink()) return sha256(fs.readlinkSync(file));
  if (!stats?.isFile()) return null;
  if (stats.size <= READ_AT_ONCE) return ifPresent(() => sha256(fs.readFileSync(file))) ?? null;
  const hash = newHash();
  for await (const chunk of fs.createReadStream(file, { highWaterMark: READ_AT_ONCE })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

export async function hashFiles(root: string, paths: Iterable<string>): Promise<FileHash[]> {
  const hashes: FileHash[] = [];
  for (const file of paths) hashes.push({ path: file, sha256: await hashFile(path.join(root, file)) });
  return hashes;
}
