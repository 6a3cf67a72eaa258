import path from 'node:path';
import { pathFromRoot, realPath } from '../../base/git/location';
import type { CallerHints } from '../callers/rules/caller';
import { type Context, contextOf } from '../context';
import { isFolder } from '../paths';
import { locate, type Location, readSnapshot, type Snapshot } from '../snapshot';
import type { Holder } from './rules/ownership';
import { judge, type Judgement } from './rules/verdict';

/** A file by its real path, in the worktree that holds it. */
export interface Place {
  location: Location;
  path: string;
}

export interface JudgedFile extends Judgement {
  context: Context;
}

export function placeOf(file: string, trusted = true): Place {
  const real = realPath(file);
  const location = locate(path.dirname(real), trusted);
  return { location, path: pathFromRoot(location, real) ?? path.basename(real) };
}

/** Judges absolute paths, each by the worktree that holds it. */
export async function judgeFiles(files: readonly string[], hints: CallerHints): Promise<JudgedFile[]> {
  const contextAt = perWorktree(async (location) => contextOf(await readSnapshot(location), hints));
  const judged: JudgedFile[] = [];
  for (const { location, asked, shown } of files.map(questionAbout)) {
    const context = await contextAt(location);
    judged.push({ ...judge(asked, context.caller, context.snapshot), path: shown, context });
  }
  return judged;
}

export interface OwnedFile {
  path: string;
  holder: Holder;
  snapshot: Snapshot;
}

/** Who owns these absolute paths, each in the worktree that holds it. */
export async function ownersOf(files: readonly string[]): Promise<OwnedFile[]> {
  const snapshotOf = perWorktree(async (location) => contextOf(await readSnapshot(location), {}).snapshot);
  const owners: OwnedFile[] = [];
  for (const { location, asked, shown } of files.map(questionAbout)) {
    const snapshot = await snapshotOf(location);
    owners.push({ path: shown, holder: snapshot.ownership.holderOf(asked), snapshot });
  }
  return owners;
}

/** A folder stands for the files in it. A file in no worktree has no path from a root, so it keeps its whole one. */
function questionAbout(file: string): { location: Location; asked: string; shown: string } {
  const { location, path: inside } = placeOf(file);
  const isInWorktree = location.kind !== 'plain' || isFolder(location, '.remit');
  return { location, asked: isFolder(location, inside) ? `${inside}/` : inside, shown: isInWorktree ? inside : file };
}

function perWorktree<T>(read: (location: Location) => T): (location: Location) => T {
  const cache = new Map<string, T>();
  return (location) => {
    if (!cache.has(location.root)) cache.set(location.root, read(location));
    return cache.get(location.root) as T;
  };
}
