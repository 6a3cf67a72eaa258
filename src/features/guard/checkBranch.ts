import { RemitError } from '../../base/errors';
import { currentBranch } from '../../base/git/branches';
import { mergeBase, resolveCommit } from '../../base/git/history';
import { requireGit } from '../../base/git/location';
import { diffTrees } from '../../base/git/trees';
import { readCommittedRules } from '../../core/contracts/store/committedRules';
import type { Location } from '../../core/snapshot';
import { judgeBranch } from './rules/branch';

export interface BranchOptions {
  task?: string;
  /** CI checks a pull request out without its branch, and names that in a variable. */
  branch?: string;
  integrator?: boolean;
}

const FETCH =
  'In CI, fetch the whole history (on GitHub Actions, "fetch-depth: 0") and name the base as origin/BRANCH.';

/** Judges what HEAD has changed since it left `ref`, by the rules that `ref` holds. */
export async function checkBranch(
  location: Location,
  ref: string,
  { task, branch, integrator = false }: BranchOptions,
) {
  requireGit(location);
  const [target, commit] = await Promise.all([resolveCommit(location, ref), resolveCommit(location, 'HEAD')]);
  if (target === undefined) throw new RemitError('input', 'unknown_base', `${ref} is not a commit here. ${FETCH}`);
  const fork = commit && (await mergeBase(location, target, commit));
  if (!commit || !fork)
    throw new RemitError('input', 'no_merge_base', `HEAD and ${ref} have no commit in common here. ${FETCH}`);

  const base = await readCommittedRules(location, target);
  const [head, changes, checkedOut] = await Promise.all([
    readCommittedRules(location, commit, { instead: base.integration }),
    diffTrees(location, fork, commit),
    currentBranch(location),
  ]);
  const paths = changes.map(({ path }) => path.normalize('NFC'));
  return judgeBranch({
    ref,
    base,
    head,
    paths,
    task,
    branch: branch ?? checkedOut,
    integrator,
    ignoreCase: location.ignoreCase,
  });
}
