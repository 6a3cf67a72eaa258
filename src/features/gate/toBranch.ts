// Puts the gate's result on a branch, for a pull request.
import { RemitError } from '../../base/errors';
import { fileAt } from '../../base/git/blobs';
import { isBranchName, moveRef, refOf } from '../../base/git/branches';
import { stagePaths, writePaths } from '../../base/git/checkout';
import { checkoutsOf } from '../../base/git/checkouts';
import { gitSetting } from '../../base/git/config';
import { commitTree, isAncestor, resolveCommit } from '../../base/git/history';
import { requireGit } from '../../base/git/location';
import { oneLine, operands, option } from '../../base/text/text';
import type { Context } from '../../core/context';
import { doneRecordPath } from '../../core/contracts/rules/done';
import { recordOn } from '../../core/ledger/record';
import { recordsOf } from '../../core/ledger/rules/claim';
import { dropUntrackedContract } from '../claims/store/contractCopies';
import { pullRequestBody } from '../delivery/rules/doneRecord';
import { asRemit } from '../journal/forTasks';
import { takeOutTaskLines } from '../journal/taskLines';
import type { Assessment } from './assess';
import type { GateResult } from './result';
import { subjectOf } from './rules/commitMessage';
import { writePullRequestBody } from './store/files';

export interface PullRequest {
  branch: string;
  title: string;
  bodyFile: string;
  /** To run in turn. */
  commands: string[];
  /** The task's files that have left the target's checkout, so that the pull finds them free. */
  takenOut: string[];
}

/** Gives the branch's tip, if an earlier result of this task is there. */
export async function requireFreeBranch(
  { location, claim, target }: Assessment,
  branch: string,
): Promise<string | undefined> {
  const refuse = (code: string, message: string) => new RemitError('input', code, oneLine(message));
  requireGit(location);
  if (!(await isBranchName(location, branch)))
    throw refuse('bad_branch', `Git takes no branch named ${branch}. Choose another name.`);
  if (target.commit === undefined)
    throw refuse('no_commit', `A branch needs a commit of ${target.name} to start from. Leave out --branch.`);
  const tip = await resolveCommit(location, refOf(branch));
  if (tip === undefined) return undefined;
  if ((await checkoutsOf(location)).some((checkout) => checkout.branch === branch))
    throw refuse('branch_in_use', `${branch} is checked out. Name a new branch.`);
  if (recordsOf(claim, 'finished').some(({ gated }) => gated?.commit === tip)) return tip;
  throw refuse(
    'branch_in_use',
    `${branch} has commits that the gate did not make for ${claim.task}. Name a new branch.`,
  );
}

/** A later result goes on top of the earlier one, so that the push needs no force. The claim lasts until the merge. */
export async function putOnBranch(
  context: Context,
  assessment: Assessment,
  { tree, message, done }: GateResult,
  branch: string,
): Promise<{ commit: string; pullRequest: PullRequest }> {
  const { location, claim, delivery, target } = assessment;
  const tip = await requireFreeBranch(assessment, branch);
  const start = target.commit ?? '';
  const parents = tip === undefined ? [start] : (await isAncestor(location, start, tip)) ? [tip] : [tip, start];
  const commit = await commitTree(location, tree, parents, message, { asUser: true });
  await recordOn(context, claim, { type: 'finished', gated: { branch, commit, package: delivery.id } });
  if (
    !(await moveRef(location, { ref: refOf(branch), from: tip, to: commit }, `remit: integrate package ${delivery.id}`))
  )
    throw new RemitError('refused', 'branch_in_use', oneLine(`${branch} moved meanwhile. Name a new branch.`));

  const takenOut = await takeOutOfCheckout(assessment);
  if (target.checkout)
    await dropUntrackedContract(target.checkout, claim.contractFile, await fileAt(location, tree, claim.contractFile));
  const title = subjectOf(delivery);
  const bodyFile = writePullRequestBody(location, claim.work, pullRequestBody(done));
  const remote = gitSetting(location, `branch.${target.name}.remote`) ?? 'origin';
  const request = { base: target.name, head: branch, title, 'body-file': bodyFile };
  const commands = [
    `git push -u ${operands([remote, branch])}`,
    `gh pr create ${Object.entries(request)
      .map(([name, value]) => option(`--${name}`, value))
      .join(' ')}`,
  ];
  return { commit, pullRequest: { branch, title, bodyFile, commands, takenOut } };
}

/** Work that was done in the target's own checkout would block the pull that brings it back. */
async function takeOutOfCheckout({ claim, target, present, changed = [] }: Assessment): Promise<string[]> {
  const { checkout } = target;
  if (!checkout || present?.edits.location.root !== checkout.root) return [];
  const { edits, lines, excluded } = present;
  const stays = new Set([...changed, ...excluded, claim.contractFile, doneRecordPath(claim.task)]);
  const files = edits.own.flatMap(({ path, dirty }) => (dirty && !stays.has(path) ? path : []));
  const mixed = new Set(lines.flatMap(({ path, entry }) => (entry ? path : [])));
  const whole = files.filter((file) => !mixed.has(file));
  await takeOutTaskLines(
    claim,
    edits,
    files.filter((file) => mixed.has(file)),
  );
  await stagePaths(checkout, edits.head, files);
  await asRemit(checkout, whole, () => writePaths(checkout, edits.head, whole));

  return files;
}
