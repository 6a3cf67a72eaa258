import { RemitError } from '../../base/errors';
import type { TreeChange } from '../../base/git/trees';
import { remembering } from '../../base/git/answers';
import { some } from '../../base/text/text';
import type { Context } from '../../core/context';
import { withHold } from '../../core/holds/store/holds';
import { isClaimable } from '../../core/ownership/rules/preflight';
import { catchUp } from '../../core/remote/sync';
import { contractOf, readSnapshot, type Snapshot } from '../../core/snapshot';
import { preflightTask } from '../claims/preflight';
import { readDrift } from '../drift/drift';
import { assess, type Assessment, currentRun, reportOf, reportOfFailure } from './assess';
import { requireFreeBranch } from './branchCommit';
import { type GateOptions, runGate } from './gate';
import { finishInterrupted, INTEGRATION_HOLD, inTheWay, landResult } from './land';
import { resultOf } from './result';
import { dependencyOrder } from './rules/order';
import { emptyReport, type GateReport } from './rules/report';
import { claimNamed, requireIntegrator, requireNotLost, requireSeen } from './submission';
import { type PullRequest, putOnBranch } from './toBranch';

export interface IntegrateOptions extends GateOptions {
  /** False leaves the result in the target's checkout. */
  commit: boolean;
  /** Puts the result on this branch, and leaves the target where it is. */
  branch?: string;
  /** The package that was seen, by task. Another one does not land. */
  packages?: ReadonlyMap<string, string | undefined>;
  /** Told what happens between the checks, in a sentence. */
  onStep?: (step: string) => void;
}

export interface Integrated extends GateReport {
  integrated: boolean;
  /** Null when nothing landed, or when it was left uncommitted. */
  commit: string | null;
  /** What it changes, less Remit's own records. */
  files: Pick<TreeChange, 'path' | 'change'>[];
  /** Set where it went on a branch. */
  pullRequest?: PullRequest;
}

export interface Integrations {
  /** In the order in which they were tried. */
  results: Integrated[];
  /** Open tasks that waited for these and can be claimed now. */
  ready: string[];
  /** Live claims whose inputs have changed. */
  drifted: string[];
}

/** How often the target may move under the checks before the gate gives up. */
const MOST_ROUNDS = 5;

/** Gates and lands each task, after those that it depends on. One that is not accepted holds up only its dependants. */
export function integrateTasks(
  asked: Context,
  tasks: readonly string[],
  options: IntegrateOptions,
): Promise<Integrations> {
  requireIntegrator(asked);
  const location = remembering(asked.snapshot.location);
  const onWait = (holders: readonly string[]) => options.onStep?.(`Waiting: ${holders.join('; ')}`);
  const hold = { command: `remit integrate ${tasks.join(' ')}`, signal: options.signal, onWait };
  return withHold(location, INTEGRATION_HOLD, hold, async () => {
    const fresh = async (): Promise<Context> => {
      const snapshot = await readSnapshot(location, asked.snapshot);
      if (snapshot.ledgerError) throw snapshot.ledgerError;
      return { ...asked, snapshot };
    };
    const step = await finishInterrupted(await fresh());
    if (step !== undefined) options.onStep?.(step);

    const { snapshot } = await catchUp(await fresh());
    const termsOf = (task: string) =>
      [snapshot.claims.find((claim) => claim.task === task), contractOf(snapshot, task)].flatMap(
        (found) => found?.terms ?? [],
      );
    // A name that is mistyped, or done by other means, stops everything before anything lands.
    for (const task of tasks) {
      await requireNotLost(snapshot, task);
      if (!earlierResult(snapshot, task) && (termsOf(task).length === 0 || snapshot.isDone(task)))
        claimNamed(snapshot, task);
    }
    for (const claim of snapshot.claims) requireSeen(claim, options.packages?.get(claim.task));
    const results: Integrated[] = [];
    const order = dependencyOrder(tasks, (other) => termsOf(other).flatMap(({ dependsOn }) => dependsOn));
    // Which task has built on another's lines shows only at the gate, so it gets another turn when more have landed.
    for (let waiting = order; waiting.length > 0;) {
      const round: Integrated[] = [];
      for (const task of waiting) round.push(await integrateTask(fresh, task, options));
      const again = round.some(({ integrated }) => integrated) ? round.filter(waitsForLines) : [];
      results.push(...round.filter((result) => !again.includes(result)));
      waiting = again.map(({ task }) => task);
    }
    return { results, ...(await consequences((await fresh()).snapshot, results)) };
  });
}

const waitsForLines = ({ findings }: Integrated) => findings.some(({ code }) => code === 'builds_on_uncommitted');

async function integrateTask(
  fresh: () => Promise<Context>,
  task: string,
  options: IntegrateOptions,
): Promise<Integrated> {
  const refused = (report: GateReport) => ({ ...report, integrated: false, commit: null, files: [] });
  const { branch } = options;
  const claimIn = ({ snapshot }: Context) => requireSeen(claimNamed(snapshot, task), options.packages?.get(task));
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const context = await fresh();
    const earlier = earlierResult(context.snapshot, task);
    if (earlier) return earlier;
    let assessment: Assessment;
    try {
      assessment = await assess(context.snapshot, claimIn(context));
    } catch (error) {
      return refused(reportOfFailure(task, error));
    }
    const commit = options.commit && assessment.target.ref !== undefined;
    refuseImpossible(assessment, commit);
    if (branch !== undefined) await requireFreeBranch(assessment, branch);
    const obstacles = branch === undefined ? await inTheWay(assessment, commit) : [];
    if (obstacles.length > 0) return refused(reportOf(assessment, currentRun(assessment), obstacles));

    options.onStep?.(`Gating ${task}`);
    const report = await runGate(context, assessment, options);
    if (report.decision !== 'accept') return refused(report);

    // The checks took time. What they showed counts only if the package and the merged result are still the same.
    const later = await fresh();
    const again = await assess(later.snapshot, claimIn(later));
    const run = currentRun(again);
    if (run?.tree && again.target.tree === assessment.target.tree) {
      const final = reportOf(again, run);
      if (final.decision !== 'accept') return refused(final);
      const result = await resultOf(later, again, final, run.tree);
      const landed = { ...final, integrated: true, files: result.files };
      if (branch !== undefined) return { ...landed, ...(await putOnBranch(later, again, result, branch)) };
      const outcome = await landResult(later, again, result, commit);
      if (outcome.landed) return { ...landed, commit: outcome.commit ?? null };
      if (outcome.obstacles.length > 0) return refused(reportOf(again, run, outcome.obstacles));
    }
    options.onStep?.(`${assessment.target.name} or the package changed meanwhile, so ${task} is checked again.`);
  }
  throw new RemitError(
    'refused',
    'target_keeps_moving',
    `The target moved during each of ${MOST_ROUNDS} runs of the checks, so ${task} was not integrated. Run this again when it is quieter.`,
  );
}

function refuseImpossible({ target }: Assessment, commit: boolean): void {
  if (!commit && !target.checkout) {
    const message = `${target.name} is not checked out anywhere, so there is no working tree to leave the result in. Check it out, or let Remit commit.`;
    throw new RemitError('refused', 'target_not_checked_out', message);
  }
  if (commit && target.uncommitted.length > 0) {
    const message = `The integration of ${some(target.uncommitted)} is not committed yet. Commit it first, or pass --no-commit.`;
    throw new RemitError('refused', 'uncommitted_integration', message);
  }
}

/** Running `integrate` again, after a kill for instance, is no error. */
function earlierResult({ claims, ledger }: Snapshot, task: string): Integrated | undefined {
  const end = ledger.ended.find((ended) => ended.task === task)?.end;
  if (end?.type !== 'integrated' || !end.gated || claims.some((claim) => claim.task === task)) return undefined;
  return {
    ...emptyReport(task),
    package: end.package ?? null,
    notes: [{ code: 'already_integrated', message: `It was integrated already, at ${end.at}.` }],
    integrated: true,
    commit: end.commit ?? null,
    files: [],
  };
}

async function consequences(
  snapshot: Snapshot,
  results: readonly Integrated[],
): Promise<Omit<Integrations, 'results'>> {
  const landed = results.filter(({ integrated, pullRequest }) => integrated && !pullRequest).map(({ task }) => task);
  const ready = snapshot.planned
    .map(({ terms }) => terms)
    .filter(
      ({ id, dependsOn }) =>
        dependsOn.some((task) => landed.includes(task)) && isClaimable(preflightTask(snapshot, id)),
    )
    .map(({ id }) => id);
  const drifted: string[] = [];
  for (const claim of landed.length > 0 ? snapshot.claims : [])
    if ((await readDrift(snapshot, claim)).length > 0) drifted.push(claim.task);
  return { ready, drifted };
}
