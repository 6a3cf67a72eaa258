import { isRemitError } from '../../base/errors';
import { statOf } from '../../base/files/files';
import { findBranch } from '../../base/git/branches';
import { checkoutsOf, unreachableCheckout } from '../../base/git/checkouts';
import { gitVersion } from '../../base/git/config';
import { relink, unlinkedRoot } from '../../base/git/links';
import { locate, type Location, readCloneId } from '../../base/git/location';
import { indexLock } from '../../base/git/operations';
import { readStatus } from '../../base/git/status';
import { worktreesOf } from '../../base/git/worktrees';
import { INTEGRATION_FILE } from '../../core/contracts/rules/types';
import { requireSafeState } from '../../core/safeState';
import { readSnapshot } from '../../core/snapshot';
import { missingTarget } from '../gate/store/target';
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

/** The branches that claims merge into must be there, and each checkout of them within reach. */
export async function* examineTargets(location: Location): AsyncGenerator<Fault> {
  const { claims, integration } = await readSnapshot(location);
  if (location.kind === 'plain') return;
  const checkouts = await checkoutsOf(location);
  const clone = readCloneId(location);
  const own = claims.filter((claim) => claim.clone === clone);
  for (const target of new Set([integration, ...own].flatMap((user) => user.target ?? []))) {
    const { name, commit } = await findBranch(location, target);
    const found = checkouts.filter(({ branch }) => branch === name);
    const obstacle = unreachableCheckout(location, found);
    if (obstacle) yield { code: 'checkout_unreachable', message: `${obstacle.message} ${obstacle.next}` };
    else if (commit === undefined && found.length === 0) yield missingTarget(name);
    else if (name !== target && target === integration.target) {
      const message = `${target} was renamed to ${name}. Write "target: ${name}" in ${INTEGRATION_FILE}.`;
      yield { code: 'target_renamed', message };
    }
  }
}

/** No ordinary git command holds the index this long, though a commit whose message is being written does. */
const LOCK_SUSPECT_AFTER_MS = 60_000;

export async function* examineOperations(location: Location): AsyncGenerator<Fault> {
  for (const worktree of [...worktreesOf(location)].filter(({ present }) => present)) {
    try {
      await requireSafeState(locate(worktree.root));
    } catch (error) {
      if (!isRemitError(error) || error.kind !== 'refused') throw error;
      yield error;
    }
    const lock = indexLock(worktree);
    if (Date.now() - (statOf(lock)?.mtimeMs ?? Infinity) > LOCK_SUSPECT_AFTER_MS)
      yield { code: 'index_locked', message: `Git's index is locked. If no git command is running, delete ${lock}.` };
  }
}
