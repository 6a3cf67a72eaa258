// All that "remit run" does before its program starts.
import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../base/errors';
import { removeEmptyFolders } from '../../base/git/checkout';
import { operands, option, some } from '../../base/text/text';
import { claimHere, claimOf, type Context, contextAt, hasLostWorktree } from '../../core/context';
import { closest } from '../../core/contracts/rules/suggest';
import { isFlexible } from '../../core/contracts/rules/types';
import type { Claim } from '../../core/ledger/rules/claim';
import { alreadyDone, isClaimable } from '../../core/ownership/rules/preflight';
import { contractOf, isMerged, locationOf, readSnapshot, type Snapshot } from '../../core/snapshot';
import { widenClaim } from '../claims/amend';
import { afterSettling, claimTask, type DirtyAnswer } from '../claims/claim';
import { lackedPatterns, requireSound, withWiderContract, writeContract } from '../claims/contracts';
import { workIn } from '../claims/move';
import { missingContract, preflightTerms, slipIn } from '../claims/preflight';
import { returnContract } from '../claims/store/contractCopies';
import { claimInWorktree, type Started, type WorktreeOptions } from '../worktrees/start';
import { taskWorktreesOf } from '../worktrees/store/taskWorktrees';
import { moveToNewWorktree, type Resumed, resumeInPlace, resumeTask } from './resume';

export interface StartOptions extends WorktreeOptions {
  /** Patterns that the task must hold, beside any that it has. */
  patterns: readonly string[];
  worktree?: boolean;
  dirty?: DirtyAnswer;
}

/** `wrote` tells of a contract that was written, since the task's name may be a slip. */
export type StartedTask = Resumed & { wrote?: string };

/** Writes, widens, claims or resumes, as the task needs. Throws a refusal, which leaves its contract as it was. */
export async function startTask(asked: Context, task: string, options: StartOptions): Promise<StartedTask> {
  const context = await afterSettling(asked);
  if (context.caller.claim && !context.snapshot.isDone(task)) return goOn(context, claimOf(context), options);
  const { snapshot } = context;
  const claim = (latest: Context): Promise<Started> =>
    options.worktree ? claimInWorktree(latest, task, options) : claimTask(latest, task, options);
  const contract = contractOf(snapshot, task);
  if (contract && options.worktree && options.patterns.length > 0) {
    // It is widened in its worktree, since a change to the contract here would block the pull that brings it back.
    const exclusivePaths = [...contract.terms.exclusivePaths, ...options.patterns];
    requireSound(options.patterns);
    const forecast = preflightTerms(snapshot, { ...contract.terms, exclusivePaths });
    const started = granted(task, isClaimable(forecast) ? await claim(context) : forecast);
    return { ...started, claim: await widened(context, started.claim, options) };
  }
  if (contract) return granted(task, await withWiderContract(context, contract, options.patterns, claim));
  if (snapshot.isDone(task) && !isMerged(snapshot, task)) return granted(task, alreadyDone(task));
  if (slipIn(snapshot, task)) return granted(task, missingContract(snapshot, task));

  const regained = options.patterns.length === 0 && (await withContractFromWorktree(snapshot, task));
  if (regained) return granted(task, await claim({ ...context, snapshot: regained }));

  const similar = closest(task, [
    ...snapshot.planned.map(({ terms }) => terms.id),
    ...snapshot.claims.map((other) => other.task),
  ]);
  // Names such as fix-1 and fix-2 are meant to differ.
  const guess = similar === undefined || similar.slice(0, -1) === task.slice(0, -1) ? '' : ` Did you mean ${similar}?`;
  if (options.patterns.length === 0 && !isFlexible(snapshot.integration)) {
    const message = `There is no task ${task}.${guess} To start a new one, name the paths that it will write with --claim PATH.`;
    throw new RemitError('input', 'exclusive_paths_missing', message);
  }
  const { location } = snapshot;
  const file = writeContract(snapshot, { id: task, exclusivePaths: [...new Set(options.patterns)] });
  try {
    const outcome = granted(task, await claim({ ...context, snapshot: await readSnapshot(location) }));
    const undo = guess && `${guess} Then run "remit release ${option('--task', task)}" and delete that file.`;
    return { ...outcome, wrote: `${task} is a new task: wrote ${file}.${undo}` };
  } catch (error) {
    // Another "remit run" may have claimed it meanwhile.
    if (!(await readSnapshot(location)).claims.some((held) => held.task === task)) {
      fs.rmSync(path.join(location.root, file), { force: true });
      removeEmptyFolders(location, file);
    }
    throw error;
  }
}

async function goOn(context: Context, claim: Claim, options: StartOptions): Promise<Resumed> {
  const { snapshot } = context;

  if (hasLostWorktree(snapshot, claim)) {
    const outcome = await resumeTask(context, options, options.worktree);
    return { ...outcome, claim: await widened(context, outcome.claim, options) };
  }
  const there = locationOf(snapshot, claim);
  if (there?.kind === 'linked' || !options.worktree) {
    if (there?.kind !== 'linked') claimHere(context);
    return resumeInPlace(await contextAt(context, await widened(context, claim, options)), options);
  }
  claimHere(context);
  const work = await workIn(snapshot.location, claim);
  if (work.length > 0) {
    const move = `remit claim ${operands([claim.task], '--take-over --worktree --dirty keep')}`;
    const message = `${claim.task} has work in this tree: ${some(work)}. Leave out --worktree, or first copy it to a worktree with "${move}".`;
    throw new RemitError('refused', 'task_already_claimed', message);
  }
  return moveToNewWorktree(context, await widened(context, claim, options), {}, options);
}

async function widened(context: Context, claim: Claim, { patterns, dirty }: StartOptions): Promise<Claim> {
  if (lackedPatterns(claim.terms, patterns).length === 0) return claim;
  return granted(claim.task, await widenClaim(await contextAt(context, claim), patterns, dirty)).claim;
}

function granted(task: string, { claim, ...outcome }: Started): Resumed {
  if (claim) return { ...outcome, claim };
  const message = `${task} cannot be claimed, so nothing was run. ${outcome.messages.join(' ')}`;
  throw new RemitError('refused', outcome.reasons[0] ?? 'blocked', message, outcome);
}

/** After a release, the contract of a pull request is still in the task's worktree. Gives the snapshot once it is back. */
async function withContractFromWorktree(snapshot: Snapshot, task: string): Promise<Snapshot | undefined> {
  for (const { location } of taskWorktreesOf(snapshot.location).filter((tree) => tree.task === task)) {
    const left = contractOf(await readSnapshot(location), task);
    if (!left) continue;
    returnContract(location, snapshot.location, left.file);
    const latest = await readSnapshot(snapshot.location);
    if (contractOf(latest, task)) return latest;
  }
  return undefined;
}
