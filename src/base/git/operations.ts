// Git has no command that tells what it is in the middle of. Its own prompt script looks for the same files.
import path from 'node:path';
import { readText, statOf } from '../files/files';
import { resolveCommit } from './history';
import type { Location } from './location';
import { linkedGitDirs } from './worktrees';

const FILES = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  BISECT_LOG: 'bisect',
} as const;

/** A reftable holds these with the other refs. */
const REFS = { CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' } as const;

export type Operation = (typeof FILES)[keyof typeof FILES] | (typeof REFS)[keyof typeof REFS];

/** The git command that has stopped halfway in a worktree, if any. */
export async function operationIn(location: Location): Promise<Operation | undefined> {
  const has = (name: string) => statOf(path.join(location.gitDir, name)) !== undefined;
  for (const [file, operation] of Object.entries({ ...FILES, ...REFS })) if (has(file)) return operation;
  for (const [ref, operation] of has('reftable') ? Object.entries(REFS) : [])
    if (await resolveCommit(location, ref)) return operation;
  return undefined;
}

/** The commands that end an operation, in words. */
export const wayOutOf = (operation: Operation): string =>
  operation === 'bisect' ? '"git bisect reset"' : `"git ${operation} --continue" or "git ${operation} --abort"`;

/** A rebase detaches HEAD, and notes the branch that it will return to. */
export function rebasedBranch(gitDir: string): string | undefined {
  const noted = ['rebase-merge', 'rebase-apply'].map((folder) => readText(path.join(gitDir, folder, 'head-name')));
  return /^refs\/heads\/(.+)/.exec(noted.find(Boolean) ?? '')?.[1];
}

export const isBeingRebased = (location: Location, branch: string): boolean =>
  [location.commonDir, ...linkedGitDirs(location)].some((gitDir) => rebasedBranch(gitDir) === branch);

/** The commits that a merge under way brings in. */
export const mergeHeads = ({ gitDir }: Location): string[] =>
  readText(path.join(gitDir, 'MERGE_HEAD'))?.match(/[0-9a-f]{40,}/g) ?? [];

export const indexLock = ({ gitDir }: Pick<Location, 'gitDir'>): string => path.join(gitDir, 'index.lock');
