import { anyFailed, type localResult } from '../../../core/packages/rules/contents';
import type { Verification } from '../../../core/packages/rules/format';
import { causeWords, type Finding, type GateDecision, type Note, type OverruledFinding } from './findings';

/** The gate's answer, as people and programs see it. */
export interface GateReport {
  task: string;
  package: string | null;
  decision: GateDecision;
  /** Those that stand, gravest first. */
  findings: Finding[];
  overruled: OverruledFinding[];
  notes: Note[];
  local: ReturnType<typeof localResult>;
  global: ReturnType<typeof globalResult>;
  /** What ran on the merged result. */
  globalChecks: Verification[];
  target: string | null;
  targetCommit: string | null;
  /** The merged result, where there is one. */
  tree: string | null;
}

/** Only checks that ran on the merged result say more than "not verified". */
export function globalResult(
  checks: readonly Pick<Verification, 'outcome'>[],
): 'failed globally' | 'passed globally' | 'not verified' {
  if (anyFailed(checks)) return 'failed globally';
  return checks.length > 0 && checks.every(({ outcome }) => outcome === 'passed') ? 'passed globally' : 'not verified';
}

/** The report on a task for which nothing was read or run. */
export function emptyReport(task: string): GateReport {
  return {
    task,
    package: null,
    decision: 'accept',
    findings: [],
    overruled: [],
    notes: [],
    local: 'not verified',
    global: 'not verified',
    globalChecks: [],
    target: null,
    targetCommit: null,
    tree: null,
  };
}

/** Where a package stands in the queue. With no finding, it is `accept` only once the global checks have had their turn. */
export type QueueState = GateDecision | 'waiting' | 'returned';

export function queueStateOf({ decision, findings }: GateReport, wasChecked: boolean): QueueState {
  if (findings.some(({ code }) => code === 'delivery_returned')) return 'returned';
  return decision === 'accept' && !wasChecked ? 'waiting' : decision;
}

/** Where a package stands, in the words that every view uses. */
export function standingWords({ findings }: Pick<GateReport, 'findings'>, state: QueueState): string {
  const [gravest] = findings;
  if (gravest && state !== 'returned') return causeWords(gravest.code);
  return state === 'waiting' ? 'waits for the gate' : state === 'accept' ? 'accepted' : state;
}
