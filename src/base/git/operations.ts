import path from 'node:path';
import { RemitError } from '../errors';
import { statOf } from '../files/files';
import type { Location } from './location';

const MARKS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
} as const;

/** The git command that has stopped halfway in a worktree, if any. */
export const operationIn = (gitDir: string) =>
  Object.entries(MARKS).find(([mark]) => statOf(path.join(gitDir, mark)))?.[1];

/** Halfway through, HEAD and the files hold part of the work, or somebody else's. */
export function requireNoOperation({ gitDir, root }: Pick<Location, 'gitDir' | 'root'>): void {
  const operation = operationIn(gitDir);
  if (operation === undefined) return;
  throw new RemitError(
    'refused',
    'operation_in_progress',
    `"git ${operation}" is under way in ${root}. End it with "git ${operation} --continue" or "git ${operation} --abort", and run this again.`,
  );
}
