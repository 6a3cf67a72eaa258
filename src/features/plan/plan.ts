import { RemitError } from '../../base/errors';
import { diskFacts } from '../../base/files/diskFacts';
import { listPaths } from '../../base/git/listing';
import type { Context } from '../../core/context';
import { withHold } from '../../core/holds/store/holds';
import { isClaimable, noTaskReady } from '../../core/ownership/rules/preflight';
import { catchUp } from '../../core/remote/sync';
import { readSnapshot, type Snapshot } from '../../core/snapshot';
import type { ClaimOptions, ClaimOutcome } from '../claims/claim';
import { endDoneClaims } from '../claims/endClaims';
import { preflightTask } from '../claims/preflight';
import { makePlan, type Plan, startable } from './rules/plan';

export async function planOf(snapshot: Snapshot): Promise<Plan> {
  const { location, ownership, integration } = snapshot;
  const claimed = snapshot.claims.map(({ terms }) => terms);
  const unclaimed = snapshot.planned.map(({ terms }) => terms);
  return makePlan({
    claimed,
    unclaimed,
    files: await listPaths(location),
    sharedPatterns: ownership.sharedPatterns,
    counters: Object.values(integration.counters),
    ignoreCase: location.ignoreCase,
    disk: diskFacts(location),
    isDone: (task) => snapshot.isDone(task),
  });
}

/**
 * Claims, by means of `claim`, the most urgent task that passes preflight and conflicts with no live claim. Callers
 * take turns, so two of them never get tasks that the plan keeps apart. Throws `no_task_ready` when there is none.
 */
export function claimNext<Options extends ClaimOptions, Outcome extends ClaimOutcome>(
  asked: Context,
  options: Options,
  claim: (context: Context, task: string, options: Options) => Promise<Outcome>,
): Promise<Outcome & { task: string }> {
  const { location } = asked.snapshot;
  return withHold(location, 'claim-next', { command: 'remit claim --next' }, async () => {
    await endDoneClaims(await catchUp(asked));
    const snapshot = await readSnapshot(location, asked.snapshot);
    const plan = await planOf(snapshot);
    let needsAnswer: (Outcome & { task: string }) | undefined;
    for (const task of startable(plan)) {
      if (!isClaimable(preflightTask(snapshot, task))) continue;
      const outcome = { ...(await claim({ ...asked, snapshot }, task, { ...options, takeOver: false })), task };
      if (outcome.claim) return outcome;
      if (outcome.dirtyFiles) needsAnswer ??= outcome;
    }
    if (needsAnswer) return needsAnswer;
    const why =
      snapshot.planned.length === 0
        ? 'Every task is claimed or done.'
        : 'Each open task is blocked or must wait for a claimed one; "remit plan" and "remit status" say why.';
    const outcome = noTaskReady(why);
    throw new RemitError('refused', 'no_task_ready', outcome.messages.join(' '), { ...outcome });
  });
}
