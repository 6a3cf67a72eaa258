import { some } from '../../base/text/text';
import { readHolds } from '../../core/holds/store/holds';
import { type Claim, gatedBranchOf, recordsOf } from '../../core/ledger/rules/claim';
import { readLanding } from '../../core/ledger/store/landing';
import type { Snapshot } from '../../core/snapshot';
import { assess, type Assessment, currentRun, reportOf, reportOfFailure } from './assess';
import { INTEGRATION_HOLD, inTheWay } from './land';
import { finding, type Finding } from './rules/findings';
import { type GateReport, type QueueState, queueStateOf } from './rules/report';

/** The claims whose package waits for the gate, the longest waiting first. */
export function queueOf({ claims }: Snapshot): Claim[] {
  const deliveredAt = (claim: Claim) => recordsOf(claim, 'delivered').at(-1)?.at ?? '';
  return claims
    .filter((claim) => deliveredAt(claim) && !gatedBranchOf(claim))
    .sort((a, b) => deliveredAt(a).localeCompare(deliveredAt(b)));
}

/** The task whose landing was cut short. Integrating it again sees it through. */
export function interruptedTask({ location, ledger }: Snapshot): string | undefined {
  const landing = readLanding(location);
  if (!landing || readHolds(location).some(({ names }) => names.includes(INTEGRATION_HOLD))) return undefined;
  return ledger.claims.find(({ work }) => work === landing.work)?.task;
}

export interface GatePreview {
  report: GateReport;
  state: QueueState;
  /** None when the package cannot be read. */
  assessment?: Assessment;
}

/** What the gate finds now, with the results of its last run for as long as they hold. It runs no check, and foresees what would keep the package from landing. */
export async function previewGate(snapshot: Snapshot, claim: Claim): Promise<GatePreview> {
  try {
    const assessment = await assess(snapshot, claim);
    const run = currentRun(assessment);
    const report = reportOf(assessment, run, [
      ...uncommittedIntegrations(assessment),
      ...(await inTheWay(assessment, assessment.target.ref !== undefined)),
    ]);
    return { report, state: queueStateOf(report, Boolean(run?.tree)), assessment };
  } catch (error) {
    const report = reportOfFailure(claim.task, error);
    return { report, state: queueStateOf(report, false) };
  }
}

function uncommittedIntegrations({ target }: Assessment): Finding[] {
  if (target.ref === undefined || target.uncommitted.length === 0) return [];
  const message = `The integration of ${some(target.uncommitted)} is not committed yet.`;
  return [finding('checkout_in_the_way', '', message, 'Commit it first, or pass --no-commit.')];
}
