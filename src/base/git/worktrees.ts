import path from 'node:path';
import { listFolder, readText, statOf } from '../files/files';
import { settingIn } from './config';
import { type Location, readWorktreeId } from './location';

export interface Worktree {
  /** None until its first claim. */
  id?: string;
  root: string;
  gitDir: string;
  branch?: string;
  linked: boolean;
  /** False when git still lists a folder that was deleted or moved. */
  present: boolean;
}

/** Remit's own short-lived worktrees start with this, and are left out of every list. */
export const SCRATCH_PREFIX = 'remit-scratch-';

/** The repository's worktrees, the main one first. It is read from git's files, one worktree at a time. */
export function* worktreesOf(location: Location): Generator<Worktree> {
  const { commonDir, kind, root } = location;
  if (kind === 'plain') {
    yield { id: readWorktreeId(location.localDir), root, gitDir: commonDir, linked: false, present: true };
    return;
  }
  const mainRoot = kind === 'main' ? root : mainRootOf(commonDir);
  if (mainRoot !== undefined) yield worktreeAt(mainRoot, commonDir, false);
  for (const name of listFolder(path.join(commonDir, 'worktrees'))) {
    const gitDir = path.join(commonDir, 'worktrees', name);
    const pointer = name.startsWith(SCRATCH_PREFIX) ? undefined : readText(path.join(gitDir, 'gitdir'))?.trim();
    if (pointer)
      yield worktreeAt(gitDir === location.gitDir ? root : path.dirname(path.resolve(gitDir, pointer)), gitDir, true);
  }
}

/** Where `branch` is checked out. Without a branch, the main worktree. */
export function checkoutOf(location: Location, branch: string | undefined): Worktree | undefined {
  for (const worktree of worktreesOf(location)) if (branch === undefined || worktree.branch === branch) return worktree;
  return undefined;
}

function worktreeAt(root: string, gitDir: string, linked: boolean): Worktree {
  // A repository that keeps its refs in a reftable has only the placeholder ".invalid" here.
  const branch = /^ref: refs\/heads\/([^.].*?)\s*$/.exec(readText(path.join(gitDir, 'HEAD')) ?? '')?.[1];
  const present = statOf(path.join(root, '.git')) !== undefined;
  return { id: readWorktreeId(path.join(gitDir, 'remit')), root, gitDir, branch, linked, present };
}

function mainRootOf(commonDir: string): string | undefined {
  const configured = settingIn(path.join(commonDir, 'config'), 'core', 'worktree');
  if (configured !== undefined) return path.resolve(commonDir, configured);
  return path.basename(commonDir) === '.git' ? path.dirname(commonDir) : undefined;
}
