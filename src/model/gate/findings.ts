export type GateDecision = 'accept' | 'needs_evidence' | 'conflict' | 'stop';

/** What each finding makes of the decision. `fixed` ones leave nothing that could land, so nobody can overrule them. */
const FINDINGS = {
  not_delivered: { decision: 'needs_evidence', fixed: true },
  package_missing: { decision: 'needs_evidence', fixed: true },
  package_altered: { decision: 'needs_evidence', fixed: true },
  base_missing: { decision: 'needs_evidence', fixed: true },
  delivery_returned: { decision: 'needs_evidence' },
  check_failed: { decision: 'needs_evidence' },
  check_not_run: { decision: 'needs_evidence' },
  evidence_stale: { decision: 'needs_evidence' },
  review_unsigned: { decision: 'needs_evidence' },
  amendment_unsigned: { decision: 'needs_evidence' },
  changed_after_delivery: { decision: 'needs_evidence' },
  acceptance_differs: { decision: 'needs_evidence' },
  tool_version_differs: { decision: 'needs_evidence' },
  global_check_not_run: { decision: 'needs_evidence' },
  write_outside_claim: { decision: 'conflict' },
  written_by_another: { decision: 'conflict' },
  duplicate_number: { decision: 'conflict' },
  merge_conflict: { decision: 'conflict', fixed: true },
  shared_write_clash: { decision: 'conflict', fixed: true },
  proposal_unsettled: { decision: 'conflict', fixed: true },
  regenerate_failed: { decision: 'conflict', fixed: true },
  checkout_in_the_way: { decision: 'conflict', fixed: true },
  global_check_failed: { decision: 'conflict' },
  dependency_not_integrated: { decision: 'stop' },
  claim_taken_over: { decision: 'stop' },
  claim_stopped: { decision: 'stop' },
  effect_unknown: { decision: 'stop' },
  integration_reserved: { decision: 'stop' },
} as const satisfies Record<string, { decision: GateDecision; fixed?: true }>;

export type FindingCode = keyof typeof FINDINGS;

/** A reason why the gate does not accept. */
export interface Finding {
  code: FindingCode;
  decision: Exclude<GateDecision, 'accept'>;
  /** The path, check, review or task that it is about; empty when it is about the whole package. */
  subject: string;
  message: string;
  /** What to do about it. */
  next: string;
}

export interface OverruledFinding extends Finding {
  by: string;
  reason: string;
}

/** Something that the integrator should know, and that stands in no one's way. */
export interface Note {
  code: string;
  message: string;
}

export function finding(code: FindingCode, subject: string, message: string, next: string): Finding {
  return { code, decision: FINDINGS[code].decision, subject, message, next };
}

export const canOverrule = ({ code }: Finding): boolean => !('fixed' in FINDINGS[code]);

const GRAVEST_FIRST = ['stop', 'conflict', 'needs_evidence'] as const;

export const gravestFirst = (findings: readonly Finding[]): Finding[] =>
  GRAVEST_FIRST.flatMap((decision) => findings.filter((found) => found.decision === decision));

export const decide = (findings: readonly Finding[]): GateDecision => gravestFirst(findings)[0]?.decision ?? 'accept';
