import path from 'node:path';
import { readText, statOf } from '../../../base/files/files';
import { branchTips } from '../../../base/git/branches';
import { listPaths } from '../../../base/git/listing';
import { locate, type Location } from '../../../base/git/location';
import { pathsIn, searchTree, treesAt } from '../../../base/git/trees';
import { worktreesOf } from '../../../base/git/worktrees';
import { covers } from '../../../base/paths/match';
import type { Counter } from '../../../core/contracts/rules/types';
import { idPattern, numberInMatch, numbersInPaths, scannedFolders } from '../rules/counters';

const MAX_TEXT_BYTES = 4 << 20;

/** The counter's highest number in the names and texts under `scan`, in any worktree and on any branch; 0 for none. */
export async function highestNumber(location: Location, counter: Counter): Promise<number> {
  const found: number[][] = [];
  for (const folder of scannedFolders(counter, { ignoreCase: false })) {
    // Worktrees come first, so that a file which is committed meanwhile is seen in one place or the other.
    for (const { root, present } of worktreesOf(location)) {
      if (present) found.push(await numbersOnDisk(locate(root, location.trusted), counter, folder));
    }
    for (const tree of await treesOnBranches(location, folder)) {
      found.push(await numbersInTree(location, counter, folder, tree));
    }
  }
  return found.flat().reduce((highest, n) => Math.max(highest, n), 0);
}

async function numbersOnDisk(location: Location, counter: Counter, folder: string): Promise<number[]> {
  const files = (await listPaths(location, folder)).filter((file) => covers(counter.scan, file, location));
  const named = numbersInPaths(counter, files, location).map(({ n }) => n);
  const pattern = idPattern(counter);
  if (pattern === undefined) return named;
  const written = files.flatMap((file) => {
    const absolute = path.join(location.root, file);
    const stats = statOf(absolute);
    const text = stats?.isFile() && stats.size <= MAX_TEXT_BYTES ? (readText(absolute) ?? '') : '';
    return text.includes('\0') ? [] : (text.match(new RegExp(pattern, 'gm')) ?? []);
  });
  return [...named, ...written.flatMap((match) => numberInMatch(counter, match) ?? [])];
}

/** The distinct versions of a folder. Most branches leave it alone, so there are few. */
async function treesOnBranches(location: Location, folder: string): Promise<string[]> {
  if (location.kind === 'plain') return [];
  const folders = (await branchTips(location)).map((commit) => `${commit}:${folder}`);
  return treesAt(location, folders);
}

async function numbersInTree(location: Location, counter: Counter, folder: string, tree: string): Promise<number[]> {
  const files = (await pathsIn(location, tree, '')).map((file) => folder + file);
  const named = numbersInPaths(counter, files, location).map(({ n }) => n);
  const pattern = idPattern(counter);
  if (pattern === undefined) return named;
  const written = (await searchTree(location, tree, pattern))
    .filter((found) => covers(counter.scan, folder + found.path, location))
    .flatMap(({ match }) => numberInMatch(counter, match) ?? []);
  return [...named, ...written];
}
