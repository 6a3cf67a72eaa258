import path from 'node:path';
import type { Holder } from '../model/ownership';
import type { SessionHints } from '../model/session';
import { judge, type Judgement, passes } from '../model/verdict';
import { pathFromRoot, realPath } from '../repo/location';
import { type Context, contextOf } from './session';
import { locate, type Location, readQuickSnapshot, readSnapshot, type Snapshot } from './snapshot';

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

/**
 * Judges absolute paths, each by the worktree that holds it. Unless it is `thorough`, a pass reads no contract, so its
 * `holder` knows only of claims and shared artifacts.
 */
export async function judgeFiles(
  files: readonly string[],
  hints: SessionHints,
  { thorough = false } = {},
): Promise<JudgedFile[]> {
  const quick = perWorktree((location) => {
    const snapshot = readQuickSnapshot(location);
    // Whether a pattern names an ignored file depends on the contracts.
    return snapshot && contextOf({ ...snapshot, isIgnored: () => false }, hints);
  });
  const full = perWorktree(async (location) => contextOf(await readSnapshot(location), hints));
  const judgeIn = (context: Context, file: string) => ({ ...judge(file, context.session, context.snapshot), context });

  const judged: JudgedFile[] = [];
  for (const { location, path: file } of files.map((name) => placeOf(name))) {
    const context = thorough ? undefined : quick(location);
    const first = context && judgeIn(context, file);
    judged.push(first && passes(first) ? first : judgeIn(await full(location), file));
  }
  return judged;
}

export interface FileOwner {
  path: string;
  holder: Holder;
  snapshot: Snapshot;
}

/** Who owns these absolute paths, each in the worktree that holds it. */
export async function ownersOf(files: readonly string[]): Promise<FileOwner[]> {
  const snapshotOf = perWorktree(async (location) => contextOf(await readSnapshot(location), {}).snapshot);
  const owners: FileOwner[] = [];
  for (const { location, path: file } of files.map((name) => placeOf(name))) {
    const snapshot = await snapshotOf(location);
    owners.push({ path: file, holder: snapshot.ownership.holderOf(file), snapshot });
  }
  return owners;
}

function perWorktree<T>(read: (location: Location) => T): (location: Location) => T {
  const cache = new Map<string, T>();
  return (location) => {
    if (!cache.has(location.root)) cache.set(location.root, read(location));
    return cache.get(location.root) as T;
  };
}
