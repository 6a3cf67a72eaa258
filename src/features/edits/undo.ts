import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../base/errors';
import { ifPresent, replaceFile } from '../../base/files/files';
import { ensureStateDir, type Location } from '../../base/git/location';
import type { Context } from '../../core/context';
import { noteEdits } from './note';

/** A file at one moment. `content` is undefined when it was absent. */
export interface Version {
  content: Uint8Array | undefined;
  mode?: number;
}

export interface Rewrite {
  path: string;
  from: Version;
  to: Version;
}

const LARGEST_KEPT = 16 << 20;

/** The file as it is now; undefined when it is too large to keep in memory, or no regular file. */
export function versionOf(file: string): Version | undefined {
  const stats = ifPresent(() => fs.lstatSync(file, { throwIfNoEntry: false }));
  if (!stats) return { content: undefined };
  return stats.isFile() && stats.size <= LARGEST_KEPT
    ? { content: fs.readFileSync(file), mode: stats.mode }
    : undefined;
}

export function sameVersion(a: Version | undefined, b: Version | undefined): boolean {
  if (!a || !b) return false;
  return a.content && b.content ? Buffer.compare(a.content, b.content) === 0 : a.content === b.content;
}

/**
 * Takes a session's writes back, and gives the folder that keeps what they had written. It changes nothing when anyone
 * has written one of the files since.
 */
export function undoWrites(context: Context, writes: readonly Rewrite[]): string {
  const { location } = context.snapshot;
  const kept = undoneFolder(location);
  for (const { path: file, to } of writes) if (to.content) replaceFile(path.join(kept, file), to.content);
  rewrite(
    location.root,
    writes.map(({ path: file, from, to }) => ({ path: file, from: to, to: from })),
  );
  noteEdits(
    context,
    writes.map((write) => write.path),
    { undone: true },
  );
  return kept;
}

/** A new folder for copies of work that is about to go. */
export function undoneFolder(location: Location): string {
  ensureStateDir(location);
  return path.join(location.stateDir, 'undone', new Date().toISOString().replace(/[:.]/g, '-'));
}

export function redoWrites(context: Context, writes: readonly Rewrite[]): void {
  rewrite(context.snapshot.location.root, writes);
  noteEdits(
    context,
    writes.map((write) => write.path),
  );
}

export function requireVersion(root: string, file: string, expected: Version): void {
  if (sameVersion(versionOf(path.join(root, file)), expected)) return;
  throw new RemitError(
    'refused',
    'changed_meanwhile',
    `${file} has changed again since, perhaps in another session, so Remit left it alone. Take the change back by hand.`,
  );
}

function rewrite(root: string, rewrites: readonly Rewrite[]): void {
  for (const { path: file, from } of rewrites) requireVersion(root, file, from);
  for (const { path: file, to } of rewrites) {
    const absolute = path.join(root, file);
    if (!to.content) fs.rmSync(absolute, { force: true });
    else {
      replaceFile(absolute, to.content);
      if (to.mode !== undefined) fs.chmodSync(absolute, to.mode);
    }
  }
}
