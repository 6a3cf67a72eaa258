// What a folder holds, closely enough to tell later what was added to it, and whether anything else has changed.
import fs from 'node:fs';
import path from 'node:path';
import { ifPresent } from './files';

/** By path from a root. */
export type Stamps = Map<string, string>;

const FOLDER = '';

/** Not the ctime, which moves whenever pnpm or uv links the same file into another worktree. */
export function stampOf(root: string, file: string): string | undefined {
  const stats = ifPresent(() => fs.lstatSync(`${root}${path.sep}${file}`, { throwIfNoEntry: false }));
  return stats && (stats.isDirectory() ? FOLDER : `${stats.size} ${stats.mtimeMs}`);
}

/** Follows no link, and goes into a folder only if `visit` says so. */
function walk(root: string, entries: readonly string[], visit: (file: string, stamp: string) => boolean): void {
  for (const file of entries) {
    const stamp = stampOf(root, file);
    if (stamp === undefined || !visit(file, stamp) || stamp !== FOLDER) continue;
    const inside = fs.readdirSync(`${root}${path.sep}${file}`).map((name) => `${file}/${name}`);
    walk(root, inside, visit);
  }
}

/** Of these files and folders, and of all beneath them. */
export function stampsOf(root: string, entries: readonly string[]): Stamps {
  const stamps: Stamps = new Map();
  walk(root, entries, (file, stamp) => Boolean(stamps.set(file, stamp)));
  return stamps;
}

/** Removes all in and beneath `entries` that is not as stamped, and tells whether every stamped file is left. */
export function keepOnly(root: string, entries: readonly string[], stamps: Stamps): boolean {
  const missing = new Set(stamps.keys());
  walk(root, entries, (file, stamp) => {
    if (stamps.get(file) === stamp) return missing.delete(file);
    fs.rmSync(path.join(root, file), { recursive: true, force: true, maxRetries: 3 });
    return false;
  });
  // A folder that has gained a tracked file is no longer among the entries.
  return [...missing].every((file) => stamps.get(file) === FOLDER && stampOf(root, file) === FOLDER);
}
