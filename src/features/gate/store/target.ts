import path from 'node:path';
import { RemitError } from '../../../base/errors';
import { readBytes, statOf } from '../../../base/files/files';
import { locate, type Location } from '../../../base/git/location';
import { emptyTree, git, resolveCommit } from '../../../base/git/run';
import { withTemporaryIndex } from '../../../base/git/status';
import { entriesIn, mergeTrees, treeOf, withPathsFrom } from '../../../base/git/trees';
import { checkoutOf } from '../../../base/git/worktrees';
import { doneRecordPath } from '../../../core/contracts/rules/done';
import { INTEGRATION_FILE } from '../../../core/contracts/rules/types';
import { type CommittedRules, readCommittedRules } from '../../../core/contracts/store/committedRules';
import type { Claim } from '../../../core/ledger/rules/claim';
import type { Ownership } from '../../../core/ownership/rules/ownership';
import { readUncommitted } from './files';

/** What a package is merged into. */
export interface Target {
  /** For messages. */
  name: string;
  /** None in a folder without git. `HEAD` is the detached head of the main worktree. */
  ref?: string;
  /** None before the first commit. */
  commit?: string;
  /** The commit's tree, plus the integrations that wait uncommitted in the checkout. */
  tree: string;
  /** The tasks of those integrations. */
  uncommitted: string[];
  checkout?: Location;
}

export async function readTarget(
  location: Location,
  branch: string | undefined,
  claims: readonly Claim[],
  ownership: Ownership,
): Promise<Target> {
  if (location.kind === 'plain') {
    const tree = await folderWithoutClaims(location, claims, ownership);
    return { name: 'this folder', tree, uncommitted: [], checkout: location };
  }
  const worktree = checkoutOf(location, branch);
  const checkout = worktree?.present ? locate(worktree.root, location.trusted) : undefined;
  const current = branch ?? worktree?.branch;
  const ref = current === undefined ? 'HEAD' : `refs/heads/${current}`;
  const commit = await resolveCommit(checkout ?? location, ref);
  if (commit === undefined && !checkout) {
    throw new RemitError(
      'input',
      'target_missing',
      `This clone has no branch ${current ?? ref}, which the task merges into. Create it, or fetch it and check it out once.`,
    );
  }
  const committed = (commit && (await treeOf(location, commit))) ?? (await emptyTree(location));
  const target = { name: current ?? 'HEAD', ref, commit, tree: committed, uncommitted: [], checkout };
  return checkout ? withUncommitted(checkout, target) : target;
}

async function withUncommitted(checkout: Location, target: Target): Promise<Target> {
  let { tree } = target;
  const uncommitted: string[] = [];
  for (const { task, before, after } of readUncommitted(checkout)) {
    const record = doneRecordPath(task);
    if (!statOf(path.join(checkout.root, record)) || (await entriesIn(checkout, tree, [record])).length > 0) continue;
    const merged = await mergeTrees(checkout, before, tree, after);
    if (merged.conflicts.length === 0) tree = merged.tree;
    uncommitted.push(task);
  }
  return { ...target, tree, uncommitted };
}

/** A folder without git has no branch. Its target is what it holds, less the work of the live claims. */
async function folderWithoutClaims(
  location: Location,
  claims: readonly Claim[],
  ownership: Ownership,
): Promise<string> {
  let tree = await withTemporaryIndex(async (env) => {
    await git(location, ['add', '--all'], { env });
    return git(location, ['write-tree'], { env });
  });
  for (const { base, task } of claims)
    tree = await withPathsFrom(location, tree, base, (file) => ownership.holderOf(file).task === task);
  return tree;
}

export interface TargetRules extends CommittedRules {
  /** The target has no integration.yaml, so the one in its checkout was read. */
  integrationIsUncommitted: boolean;
}

/** The rules as the target has them. These are the only source of the commands that the gate runs. */
export async function readTargetRules(location: Location, { tree, checkout }: Target): Promise<TargetRules> {
  const otherwise = checkout && readBytes(path.join(checkout.root, INTEGRATION_FILE));
  const rules = await readCommittedRules(location, tree, { otherwise });
  return { ...rules, integrationIsUncommitted: otherwise !== undefined && !rules.files.has(INTEGRATION_FILE) };
}
