import path from 'node:path';
import { RemitError } from '../../base/errors';
import { readBytes, statOf } from '../../base/files/files';
import { decode } from '../../base/text/encoding';
import { LIMITS } from '../../core/contracts/rules/limits';
import { headingOf, pathWords } from '../../core/contracts/rules/prose';
import { exists, isFolder, pathIn } from '../../core/paths';
import type { Snapshot } from '../../core/snapshot';

/** A path that a task file names may be one to read, so these are only an offer. */
export interface Offer {
  title: string;
  /** From the root. A folder ends in a slash. */
  paths: string[];
}

/** What another tool's task file names that a task could claim. `file` is absolute. */
export function offerFrom(snapshot: Snapshot, file: string): Offer {
  const { location, ownership } = snapshot;
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > LIMITS.fileBytes) {
    const cause = stats?.isFile() ? 'is larger than 1 MiB' : 'is not a file';
    throw new RemitError('input', 'unreadable_file', `${file} ${cause}. Name the text file that describes the task.`);
  }
  const { text } = decode(readBytes(file) ?? '');
  const itself = pathIn(location, file);
  const named = pathWords(text).flatMap((word) => {
    const inside = pathIn(location, path.resolve(location.root, word));
    if (!inside || inside === itself || /^[a-z]:/i.test(inside) || /^\.(git|remit)(\/|$)/.test(inside)) return [];
    if (!exists(location, inside) && !mayBeMade(snapshot, inside, word)) return [];
    const found = word.endsWith('/') || isFolder(location, inside) ? `${inside}/` : inside;
    return ownership.isShared(found) || snapshot.isIgnored(found) ? [] : found;
  });
  // A folder is mostly named to say where the files are, and would claim far more than they do.
  const isAbove = (folder: string) =>
    folder.endsWith('/') && [itself, ...named].some((other) => other !== folder && other?.startsWith(folder));
  return { title: headingOf(text), paths: [...new Set(named)].filter((found) => !isAbove(found)) };
}

/** Tells a new file or folder from `and/or`, `Node.js`, `example.com/a.html` and `v1/2.0`. */
function mayBeMade({ location }: Snapshot, inside: string, word: string): boolean {
  const [top = '', ...rest] = inside.split('/');
  if (rest.length === 0 || (/.\.[a-z]+$/i.test(top) && !exists(location, top))) return false;
  return /(\/|\.[a-z][a-z\d]{0,9})$/i.test(word);
}
