import { isRemitError, RemitError, toRemitError } from '../../base/errors';
import { type Program, runForeground } from '../../base/processes/foreground';
import { type Context, contextOf } from '../../core/context';
import { readHolds, withHold } from '../../core/holds/store/holds';
import { recordOn } from '../../core/ledger/record';
import type { Claim } from '../../core/ledger/rules/claim';
import { writeHeartbeat } from '../../core/ledger/store/heartbeats';
import { readSnapshot } from '../../core/snapshot';
import { claimTask, type DirtyAnswer } from '../claims/claim';
import { resumeClaim } from '../claims/lifecycle';
import { holdOptions, waitForWorktree, type WaitOptions } from '../exclusive/exclusive';
import { outDirOf } from './store/outDir';
import { portOf } from './store/ports';

export interface RunUnderClaimOptions extends WaitOptions {
  dirty?: DirtyAnswer;
  /** Told what went wrong with the claim after the program had started. The program goes on. */
  onProblem: (message: string) => void;
}

/** Runs a program as a session of `task`, and gives its exit code. The last such program to end pauses the claim. */
export async function runUnderClaim(asked: Context, task: string, program: Program, options: RunUnderClaimOptions) {
  const claim = await claimOrResume(asked, task, options.dirty);
  const { location } = asked.snapshot;
  const snapshot = await readSnapshot(location, asked.snapshot);
  const context = contextOf(snapshot, { binding: claim.id, agent: asked.caller.agent });
  const tell = (error: unknown) => {
    if (!isRemitError(error, 'claim_ended')) options.onProblem(toRemitError(error).message);
  };
  const keepLease = () =>
    recordOn(context, claim, ({ state }) => (state === 'active' ? { type: 'renewed' } : undefined)).catch(
      (error: unknown) => {
        if (toRemitError(error).kind === 'refused') clearInterval(timer);
        tell(error);
      },
    );
  const timer = setInterval(() => void keepLease(), Math.min(claim.leaseMinutes, 1440) * 20_000);
  const prefix = `run:${claim.id}:`;
  const isLastRun = () => !readHolds(location).some(({ names }) => names.some((name) => name.startsWith(prefix)));

  try {
    // Hooks that reported on an earlier program say nothing about this one.
    if (isLastRun()) writeHeartbeat(location, claim.work, { at: new Date().toISOString() });
    // The claim is active before the barrier is looked at, so a build either waits for it or is waited for here.
    await waitForWorktree(context, options);
    const variables = {
      REMIT_TASK: task,
      REMIT_CLAIM: claim.id,
      REMIT_OUT_DIR: outDirOf(location, task),
      REMIT_PORT: String(await portOf(location, task)),
    };
    const hold = holdOptions(context, program.words.join(' '), options);
    return await withHold(location, prefix + crypto.randomUUID(), hold, () => runForeground(program, variables));
  } finally {
    clearInterval(timer);
    await recordOn(context, claim, ({ state }) =>
      state === 'active' && isLastRun() ? { type: 'paused' } : undefined,
    ).catch(tell);
  }
}

async function claimOrResume(context: Context, task: string, dirty: DirtyAnswer | undefined): Promise<Claim> {
  if (context.caller.claim) return resumeClaim(context);
  const { claim, ...refusal } = await claimTask(context, task, { dirty });
  if (claim) return claim;
  const message = `${task} cannot be claimed, so nothing was run. ${refusal.messages.join(' ')}`;
  throw new RemitError('refused', refusal.reasons[0] ?? 'blocked', message, refusal);
}
