// Git ties a linked worktree to its repository with two files that name each other. Moving either folder breaks one.
import path from 'node:path';
import { replaceFile, statOf } from '../files/files';
import { gitDirOf, type Location } from './location';
import { recordedRoot, type Worktree } from './worktrees';

/** Where a worktree is now, when that can be told and one of its two files names another place. */
export function unlinkedRoot(location: Location, { root, gitDir, present }: Worktree): string | undefined {
  if (gitDir === location.gitDir) {
    const recorded = recordedRoot(gitDir) ?? root;
    // While the recorded folder still answers, this one is a copy of it.
    return gitDirOf(recorded) === undefined ? root : undefined;
  }
  // A worktree inside or beside the repository may have moved with it.
  const names = root.split(path.sep);
  const along = names.flatMap((_, from) =>
    [location.root, path.dirname(location.root)].map((folder) => path.join(folder, ...names.slice(from))),
  );
  return (present ? [root] : along).find((candidate) => {
    const named = gitDirOf(candidate);
    return named !== undefined && path.basename(named) === path.basename(gitDir) && !statOf(named);
  });
}

/** `git worktree repair` would do this for every worktree, and so let a copied repository take the original's. */
export function relink({ gitDir }: Worktree, root: string): void {
  const slashed = (file: string) => file.split(path.sep).join('/');
  replaceFile(path.join(gitDir, 'gitdir'), `${slashed(root)}/.git\n`);
  replaceFile(path.join(root, '.git'), `gitdir: ${slashed(gitDir)}\n`);
}
