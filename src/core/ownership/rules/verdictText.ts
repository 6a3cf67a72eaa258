import { oneLine, option, shellWord, some } from '../../../base/text/text';
import type { Caller } from '../../callers/rules/caller';
import type { Holder } from './ownership';
import type { Judgement } from './verdict';

/** Who holds a path, in a few words. */
export function describeHolder(holder: Holder): string {
  switch (holder.kind) {
    case 'shared':
      return `Shared artifact, written only by ${holder.owner ?? 'the integrator'}`;
    case 'claimed':
      return `Claimed by ${holder.owner} for ${holder.task} (${holder.claim.state})`;
    case 'planned': {
      const tasks = holder.contracts.map(({ terms }) => `${terms.owner || 'no owner'} in ${terms.id}`);
      return `Planned for ${some(tasks, 5)} (not claimed)`;
    }
    case 'codeowners':
      return `Code owners: ${holder.owners.join(', ')}`;
    case 'unowned':
      return 'No owner';
  }
}

/** What is wrong with a write, in one sentence. */
export function describeJudgement(
  { path, verdict, holder, suspension, staysOnBranch }: Judgement,
  caller: Caller,
): string {
  if (suspension) return oneLine(describeSuspension(path, suspension));
  if (verdict === 'ok') return oneLine(`${path} may be written.`);
  if (holder.kind === 'shared') {
    const rest = staysOnBranch ? ' Your change stays on this branch and is delivered as a proposal.' : '';
    return oneLine(`${path} is a shared artifact: only ${holder.owner ?? 'the integrator'} writes it.${rest}`);
  }
  if (holder.kind === 'claimed') {
    return oneLine(
      holder.task === caller.task
        ? `${path} belongs to ${holder.task}, which is claimed from another worktree.`
        : `${path} belongs to ${holder.owner}, who has claimed it for ${holder.task}.`,
    );
  }
  if (holder.kind === 'planned') {
    return oneLine(`${path} belongs to another task: ${holder.task}, planned for ${holder.owner ?? 'no owner yet'}.`);
  }
  return oneLine(`${path} is outside the exclusive paths of ${caller.task ?? 'this session'}.`);
}

function describeSuspension(path: string, suspension: NonNullable<Judgement['suspension']>): string {
  if ('barrier' in suspension) {
    const { command, task = 'another session', waiting } = suspension.barrier;
    return `This tree is closed to edits while ${task} ${waiting ? 'waits to run' : 'runs'} "${command}", so ${path} must wait.`;
  }
  if ('supersededBy' in suspension) {
    const { task, owner } = suspension.supersededBy;
    return `${task} was taken over by ${owner}, so this session may no longer write ${path}.`;
  }
  return `${suspension.resting.task} is ${suspension.resting.state}, so this session may not write ${path}.`;
}

/** What to do instead, for someone who has the `remit` command. */
export function nextStep({ path, verdict, holder, suspension, staysOnBranch }: Judgement, caller: Caller): string {
  const task = caller.claim ? ` ${option('--task', caller.claim.task)}` : '';
  if (suspension) {
    if ('barrier' in suspension) return `Wait until it has finished ("remit wait${task}" does that), then try again.`;
    if ('supersededBy' in suspension) return 'Stop working on this task, and say what you have left unfinished.';
    return `Run "remit resume ${option('--task', suspension.resting.task)}" to go on.`;
  }
  if (verdict === 'ok' || staysOnBranch) return '';
  if (verdict === 'shared') {
    const propose = `"remit propose ${shellWord(path.replace(/^-/, './-'))}${task}" with --from FILE or --note TEXT`;
    return caller.claim ? `Hand the change over instead: ${propose}.` : `Claim a task, then run ${propose}.`;
  }
  if (holder.kind === 'claimed' && holder.task === caller.task) return 'Edit it in that worktree.';
  if (holder.kind === 'claimed' && !caller.claim) {
    return `If that task is yours, run "remit resume ${option('--task', holder.task)}". Otherwise leave the file to its owner.`;
  }
  if (verdict === 'foreign') {
    return `Leave it to its owner. If you cannot go on without it, run "remit stop${task} --reason ownership-conflict".`;
  }
  const file = oneLine(caller.claim?.contractFile ?? 'the contract');
  return `If the task needs it, add it to exclusivePaths in ${file} and run "remit amend${task}".`;
}
