import fs from 'node:fs/promises';
import path from 'node:path';
import type { Location } from '../../../base/git/location';
import { toNfc } from '../../../base/paths/spelling';

/** The names in a folder, with `/` after those of folders. It reads in batches, so a huge folder blocks nothing. */
export async function readFolder({ root }: Location, folder: string): Promise<string[]> {
  const names = [];
  try {
    for await (const entry of await openFolder(root, folder)) {
      // Whether a file or a folder, `.git` only marks the root of a worktree.
      names.push(toNfc(entry.name) + (entry.isDirectory() && entry.name !== '.git' ? '/' : ''));
    }
  } catch {
    // A folder that is half typed, gone or closed to this user has nothing to offer.
  }
  return names;
}

/** Names are compared in NFC, but most disks find a decomposed name only as it is spelt. */
function openFolder(root: string, folder: string) {
  const open = (name: string) => fs.opendir(path.join(root, name), { bufferSize: 512 });
  return open(folder).catch(() => open(folder.normalize('NFD')));
}
