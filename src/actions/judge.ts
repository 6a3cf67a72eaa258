import path from 'node:path';
import type { Contract } from '../model/contracts/types';
import { type Holder, Ownership } from '../model/ownership';
import type { SessionHints } from '../model/session';
import { judge, type Judgement, passes, type Tree } from '../model/verdict';
import { pathFromRoot, realPath } from '../repo/location';
import { readOutline, writeOutline } from '../repo/outline';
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

/** Judges absolute paths, each by the worktree that holds it. See `judgeIn` for `thorough`. */
export async function judgeFiles(
  files: readonly string[],
  hints: SessionHints,
  { thorough = false } = {},
): Promise<JudgedFile[]> {
  const judgeFor = perWorktree((location) => judgeIn(location, hints, { thorough }));
  const judged: JudgedFile[] = [];
  for (const { location, path: file } of files.map((name) => placeOf(name)))
    judged.push(await judgeFor(location)(file));
  return judged;
}

/**
 * Judges paths from the root of one worktree, as it is now. Unless it is `thorough` it reads as little as the verdict
 * needs: the `holder` of a pass knows only of claims and shared artifacts, and that of a refusal of no code owners.
 */
export function judgeIn(
  location: Location,
  hints: SessionHints,
  { thorough = false } = {},
): (file: string) => Promise<JudgedFile> {
  const snapshot = thorough ? undefined : readQuickSnapshot(location);
  const quick = snapshot && contextOf(snapshot, hints);
  let contractsAt: ReturnType<typeof readOutline>;
  let full: Context | undefined;

  return async (file) => {
    const judgeBy = (context: Context, known?: Partial<Tree>) => ({
      ...judge(file, context.session, { ...context.snapshot, ...known }),
      context,
    });
    if (quick && !full) {
      // Whether a pattern names an ignored file depends on the contracts.
      const first = judgeBy(quick, { isIgnored: () => false });
      if (passes(first) || first.holder.kind === 'claimed') return first;
      contractsAt ??= readOutline(location);
      if (contractsAt) return judgeBy(quick, { ownership: ownershipWith(quick.snapshot, contractsAt(file)) });
    }
    if (!full) {
      const readAt = Date.now();
      full = contextOf(await readSnapshot(location), hints);
      if (!thorough) writeOutline(location, full.snapshot.rules, readAt);
    }
    return judgeBy(full);
  };
}

function ownershipWith(snapshot: Snapshot, contracts: readonly Contract[]): Ownership {
  const { integration, sharedArtifacts, claims, location } = snapshot;
  const planned = contracts.filter(
    ({ terms }) => !claims.some(({ task }) => task === terms.id) && !snapshot.isDone(terms.id),
  );
  return new Ownership({ integration, sharedArtifacts, claims, planned, ignoreCase: location.ignoreCase });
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
