import crypto from 'node:crypto';
import path from 'node:path';
import { AGENTS } from '../../agents/list';
import { isRemitError, toRemitError } from '../../base/errors';
import { statOf } from '../../base/files/files';
import { pathFromRoot, realPath } from '../../base/git/location';
import { type Program, runForeground } from '../../base/processes/foreground';
import { type Context, contextAt } from '../../core/context';
import { readHolds, withHold } from '../../core/holds/store/holds';
import { recordOn } from '../../core/ledger/record';
import type { Claim } from '../../core/ledger/rules/claim';
import { writeHeartbeat } from '../../core/ledger/store/heartbeats';
import { holdOptions, waitForWorktree, type WaitOptions } from '../exclusive/exclusive';
import { outDirOf } from './store/outDir';
import { portOf } from './store/ports';

export interface RunUnderClaimOptions extends WaitOptions {
  /** Told what went wrong with the claim after the program had started. The program goes on. */
  onProblem: (message: string) => void;
}

/** The agent that a program is, as far as its name tells. `cursor` alone is an editor, in which a person works. */
export function agentOf({ words: [first = ''], shell }: Program): string | undefined {
  const file = shell ? (first.trim().split(/\s/)[0] ?? '') : first;
  const { name } = path.win32.parse(file.toLowerCase());
  return AGENTS.find((agent) => name === (agent === 'cursor' ? 'cursor-agent' : agent));
}

/** Runs a program as a session of the claim, in its worktree, and gives the exit code. The last to end pauses the claim. */
export async function runUnderClaim(asked: Context, claim: Claim, program: Program, options: RunUnderClaimOptions) {
  const { task } = claim;
  const session = await contextAt(asked, claim);
  const { location } = session.snapshot;
  const sameFolder = path.join(location.root, pathFromRoot(asked.snapshot.location, realPath(program.cwd)) ?? '');
  const isHere = location.root === asked.snapshot.location.root;
  const cwd = isHere ? program.cwd : statOf(sameFolder)?.isDirectory() ? sameFolder : location.root;
  // The program may remove its own worktree, so events are recorded from where this was asked.
  const context = { snapshot: asked.snapshot, caller: session.caller };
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
    await waitForWorktree(session, options);
    const variables = {
      ...(!isHere && { PWD: cwd }),
      REMIT_TASK: task,
      REMIT_CLAIM: claim.id,
      REMIT_OUT_DIR: outDirOf(location, task),
      REMIT_PORT: String(await portOf(location, task)),
    };
    const hold = holdOptions(session, program.words.join(' '), options);
    return await withHold(location, prefix + crypto.randomUUID(), hold, () =>
      runForeground({ ...program, cwd }, variables),
    );
  } finally {
    clearInterval(timer);
    await recordOn(context, claim, ({ state }) =>
      state === 'active' && isLastRun() ? { type: 'paused' } : undefined,
    ).catch(tell);
  }
}
