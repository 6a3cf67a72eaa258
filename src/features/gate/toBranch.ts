// Puts the gate's result on a branch, for a pull request.
import { RemitError } from '../../base/errors';
import { aheadOnRemote, isBranchName, moveRef, refOf, upstreamOf } from '../../base/git/branches';
import { checkoutsOf } from '../../base/git/checkouts';
import { gitSetting } from '../../base/git/config';
import { commitsSince, commitTree, hasObject, isAncestor, resolveCommit } from '../../base/git/history';
import { requireGit } from '../../base/git/location';
import { mergeCommits } from '../../base/git/merges';
import { count, oneLine, operands, option, some } from '../../base/text/text';
import type { Context } from '../../core/context';
import { recordOn } from '../../core/ledger/record';
import { recordsOf } from '../../core/ledger/rules/claim';
import { moveContractToClaim } from '../claims/contractPlace';
import { pullRequestBody } from '../delivery/rules/doneRecord';
import type { Assessment } from './assess';
import { leaveCheckout } from './leaveCheckout';
import type { GateResult } from './result';
import { subjectOf } from './rules/commitMessage';
import { writePullRequestBody } from './store/files';

export interface PullRequest {
  branch: string;
  title: string;
  bodyFile: string;
  /** To run in turn. */
  commands: string[];
  /** What else to know, in sentences. */
  notes: string[];
}

/** A branch that holds an earlier result of the task. */
interface Earlier {
  result: string;
  local: string | undefined;
  /** With what reviewers have added, here or on a remote. */
  tip: string;
}

const refuse = (code: string, message: string) => new RemitError('input', code, oneLine(message));

export async function requireFreeBranch(
  { location, claim, target }: Assessment,
  branch: string,
): Promise<Earlier | undefined> {
  requireGit(location);
  if (!(await isBranchName(location, branch)))
    throw refuse('bad_branch', `Git takes no branch named ${branch}. Choose another name.`);
  if (target.commit === undefined)
    throw refuse('no_commit', `A branch needs a commit of ${target.name} to start from. Leave out --branch.`);
  if ((await checkoutsOf(location)).some((checkout) => checkout.branch === branch))
    throw refuse('branch_in_use', `${branch} is checked out. Switch away from it there, or name a new branch.`);
  const local = await resolveCommit(location, refOf(branch));
  const result = recordsOf(claim, 'finished').findLast(({ gated }) => gated?.branch === branch)?.gated?.commit;
  if (local !== undefined && !(result && (await isAncestor(location, result, local))))
    throw refuse(
      'branch_in_use',
      `${branch} does not hold the gate's last result for ${claim.task}. Name a new branch.`,
    );
  if (result === undefined || !(await hasObject(location, result))) return undefined;
  return { result, local, tip: (await aheadOnRemote(location, branch, local ?? result)) ?? local ?? result };
}

/** The claim lasts until the merge. */
export async function putOnBranch(
  context: Context,
  assessment: Assessment,
  result: GateResult,
  branch: string,
): Promise<{ commit: string; pullRequest: PullRequest }> {
  const { location, claim, delivery, target } = assessment;
  const earlier = await requireFreeBranch(assessment, branch);
  const { commit, gated, replaces } = await commitOn(assessment, result, branch, earlier);
  if (
    !(await moveRef(
      location,
      { ref: refOf(branch), from: earlier?.local, to: commit },
      `remit: integrate package ${delivery.id}`,
    ))
  )
    throw new RemitError('refused', 'branch_in_use', oneLine(`${branch} moved meanwhile. Run this again.`));
  await recordOn(context, claim, { type: 'finished', gated: { branch, commit: gated, package: delivery.id } });
  const moved = await leaveCheckout(context, assessment);
  if (!moved) await moveContractToClaim(context.snapshot, claim);

  const title = subjectOf(delivery);
  const bodyFile = writePullRequestBody(location, claim.work, pullRequestBody(result.done));
  const remote = gitSetting(location, `branch.${target.name}.remote`) ?? 'origin';
  const request = Object.entries({ base: target.name, head: branch, title, 'body-file': bodyFile });
  const commands = [
    `git push -u${replaces ? ' --force-with-lease' : ''} ${operands([remote, branch])}`,
    `gh pr create ${request.map(([name, value]) => option(`--${name}`, value)).join(' ')}`,
  ];
  const upstream = await upstreamOf(location, target.name);
  const unpushed = upstream && target.commit ? await commitsSince(location, upstream, target.commit) : [];
  const notes = [
    moved && `Its work has moved to ${moved.worktree}, and comes back here with the merge.`,
    moved?.left.length && `Others have built on its lines in ${some(moved.left)}, so those stay here too.`,
    commit !== gated && `The branch keeps what others committed on it, which the gate has not checked.`,
    unpushed.length > 0 &&
      `It also holds ${count(unpushed.length, 'commit')} of ${target.name} that ${remote} lacks. Push ${target.name} first.`,
  ].filter((note) => typeof note === 'string');
  return { commit, pullRequest: { branch, title, bodyFile, commands, notes } };
}

/**
 * A later result goes on top of the earlier one. Where the target has moved it replaces that, so that the branch can be
 * rebased. Others' commits are never replaced: `gated` is merged with them.
 */
async function commitOn(
  { location, target }: Assessment,
  { tree, message }: GateResult,
  branch: string,
  earlier: Earlier | undefined,
): Promise<{ commit: string; gated: string; replaces: boolean }> {
  const start = target.commit ?? '';
  const commit = (content: string, parents: string[], text = message) =>
    commitTree(location, content, parents, text, { asUser: true });
  const isBehind = earlier !== undefined && !(await isAncestor(location, start, earlier.result));
  if (!earlier || earlier.tip === earlier.result) {
    const gated = await commit(tree, [earlier && !isBehind ? earlier.result : start]);
    return { commit: gated, gated, replaces: isBehind };
  }
  const gated = await commit(tree, [earlier.result, ...(isBehind ? [start] : [])]);
  const merged = await mergeCommits(location, earlier.tip, gated);
  if (merged.conflicts.length > 0) {
    const message = `Others' commits on ${branch} change the same lines of ${some(merged.conflicts)}. Make their change in the task and deliver again, or name a new branch.`;
    throw new RemitError('refused', 'branch_changed', oneLine(message));
  }
  return {
    commit: await commit(merged.tree, [earlier.tip, gated], `Merge the gate's result\n`),
    gated,
    replaces: false,
  };
}
