import path from 'node:path';
import { pathFromRoot, realPath } from '../../base/git/location';
import type { CallerHints } from '../callers/rules/caller';
import { type Context, contextOf } from '../context';
import type { Contract } from '../contracts/rules/types';
import { type ContractOutline, readOutline, writeOutline } from '../contracts/store/outline';
import { readLedgerExcerpt } from '../ledger/store/excerpt';
import { isFolder } from '../paths';
import { locate, type Location, readQuickSnapshot, readSnapshot, type Snapshot } from '../snapshot';
import { type Holder, Ownership } from './rules/ownership';
import { judge, type Judgement, passes, type VerdictFacts } from './rules/verdict';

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
  const judgeFor = perWorktree((location) => judgeIn(location, hints, undefined));
  const judged: JudgedFile[] = [];
  for (const { location, asked, shown } of files.map(questionAbout))
    judged.push({ ...(await judgeFor(location)(asked)), path: shown });
  return judged;
}

/** Enough to judge `paths` and to record their edits: no contracts, and perhaps only the claims that bear on them. */
export function narrowContext(
  location: Location,
  hints: CallerHints,
  paths: readonly string[],
  tasks: readonly string[] = [],
): Context | undefined {
  const names = [hints.task, hints.binding, hints.envTask, ...tasks];
  const snapshot = readQuickSnapshot(location, () => readLedgerExcerpt(location, { names, paths }));
  return snapshot && contextOf(snapshot, hints);
}

/**
 * Judges paths from the root of one worktree. Given a `quick` context, it reads no more than a verdict needs: the
 * `holder` of a pass then knows only of claims and shared artifacts, and that of a refusal of no code owners.
 */
export function judgeIn(
  location: Location,
  hints: CallerHints,
  quick: Context | undefined,
  { wasBusy = false } = {},
): (file: string) => Promise<JudgedFile> {
  let outline: ContractOutline | undefined;
  let full: Context | undefined;

  return async (file) => {
    const judgeBy = (context: Context, known?: Partial<VerdictFacts>) => {
      const { caller, snapshot } = context;
      // A barrier that waits for a busy agent lets it finish, since its files may be half written.
      const barrier = wasBusy && snapshot.barrier?.waiting ? undefined : snapshot.barrier;
      return { ...judge(file, caller, { ...snapshot, barrier, ...known }), context };
    };
    if (quick && !full) {
      // Whether a pattern names an ignored file depends on the contracts.
      const first = judgeBy(quick, { isIgnored: () => false });
      if (passes(first) || first.holder.kind === 'claimed') return first;
      outline ??= readOutline(location);
      const contracts = outline?.covering(file) ?? [];
      // A claim may have other paths than its contract has by now, so it is asked for by name.
      const tasks = contracts.map(({ terms }) => terms.id);
      const wider = (tasks.length > 0 && narrowContext(location, hints, [file], tasks)) || quick;
      const second = judgeBy(wider, { ownership: ownershipWith(wider.snapshot, contracts) });
      // A path in an open contract is foreign whatever the others say, so only then is a look at that one enough.
      const deciding = second.holder.kind === 'planned' ? contracts.map((contract) => contract.file) : undefined;
      if (outline?.isFresh(deciding)) return second;
    }
    if (!full) {
      const readAt = Date.now();
      full = contextOf(await readSnapshot(location), hints);
      if (quick) writeOutline(location, full.snapshot.rules, readAt);
    }
    return judgeBy(full);
  };
}

function ownershipWith(snapshot: Snapshot, contracts: readonly Contract[]): Ownership {
  const { integration, sharedArtifacts, claims, location } = snapshot;
  const planned = contracts.filter(({ terms }) => snapshot.isOpen(terms.id));
  return new Ownership({ integration, sharedArtifacts, claims, planned, ignoreCase: location.ignoreCase });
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
