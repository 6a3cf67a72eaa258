import { toRemitError } from '../../base/errors';
import { statOf } from '../../base/files/files';
import { gitVersion } from '../../base/git/config';
import { relink, unlinkedRoot } from '../../base/git/links';
import { locate, type Location } from '../../base/git/location';
import { indexLock } from '../../base/git/operations';
import { readStatus } from '../../base/git/status';
import { worktreesOf } from '../../base/git/worktrees';
import { requireSafeState } from '../../core/safeState';
import type { Fault } from './doctor';
import { isOldGit } from './rules/doctor';

export async function* examineGit(location: Location): AsyncGenerator<Fault> {
  const version = await gitVersion(location);
  if (isOldGit(version)) yield { code: 'git_too_old', message: `This is ${version}. Install git 2.38 or later.` };
  // This fails where git does not trust the repository, or cannot read it.
  if (location.kind !== 'plain') await readStatus(location);
}

export function* examineLinks(location: Location): Generator<Fault> {
  for (const worktree of worktreesOf(location)) {
    const root = worktree.linked ? unlinkedRoot(location, worktree) : undefined;
    if (root === undefined) continue;
    yield {
      code: 'worktree_unlinked',
      message: `The worktree ${root} or its repository was moved.`,
      mend() {
        relink(worktree, root);
        return 'They are linked again.';
      },
    };
  }
}

/** No ordinary git command holds the index this long, though a commit whose message is being written does. */
const LOCK_SUSPECT_AFTER_MS = 60_000;

export async function* examineOperations(location: Location): AsyncGenerator<Fault> {
  for (const worktree of [...worktreesOf(location)].filter(({ present }) => present)) {
    try {
      await requireSafeState(locate(worktree.root));
    } catch (error) {
      const { code, message } = toRemitError(error);
      yield { code, message };
    }
    const lock = indexLock(worktree);
    if (Date.now() - (statOf(lock)?.mtimeMs ?? Infinity) > LOCK_SUSPECT_AFTER_MS)
      yield { code: 'index_locked', message: `Git's index is locked. If no git command is running, delete ${lock}.` };
  }
}
