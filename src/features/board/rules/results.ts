import type { EventOf } from '../../../core/ledger/rules/events';
import { type GateReport, globalResult, type QueueState, standingWords } from '../../gate/rules/report';
import { type BoardFacts, item, type LocalResult, type TaskFacts } from './facts';
import type { Destination, Lane, Tone } from './types';

/** A local pass never looks like a global one. */
export const RESULT_TONES: Record<LocalResult | GateReport['global'], Tone> = {
  'passed locally': 'info',
  'passed globally': 'good',
  'failed locally': 'bad',
  'failed globally': 'bad',
  'not verified': 'plain',
};

export const STANDING_TONES: Record<QueueState, Tone> = {
  waiting: 'plain',
  accept: 'good',
  needs_evidence: 'warning',
  returned: 'warning',
  conflict: 'bad',
  stop: 'bad',
};

const MEANINGS = {
  'passed locally': "The contract's checks passed for the owner. That says nothing of the merged result.",
  'failed locally': "A check failed in the owner's worktree.",
  'passed globally': 'The global checks passed on the merged result.',
  'failed globally': 'A global check failed on the merged result.',
};

const UNVERIFIED = {
  local: 'A check did not run, an input has changed since, or the package is not in this clone.',
  global: 'No global check has run on the result as it would be merged now.',
};

/**
 * What is known of a task's latest package: from the gate while it is claimed, and from the ledger once it is done. An
 * earlier package's results, or a released claim's, count for nothing.
 */
export function resultsOf(facts: TaskFacts, board: BoardFacts): Pick<Lane, 'local' | 'global' | 'decision'> {
  const { terms, claim, watch, preflight } = facts;
  const task = terms.id;
  const events = facts.events.slice(facts.events.findLastIndex(({ type }) => type === 'released') + 1);
  const delivered = events.findLast((event) => event.type === 'delivered');
  if (!delivered || preflight) return {};

  // The gate may not have looked at a new package yet.
  const gate = (watch?.gate?.report.package ?? delivered.package) === delivered.package ? watch?.gate : undefined;
  const gated = events.findLast(
    (event): event is EventOf<'gated'> => event.type === 'gated' && event.package === delivered.package,
  );
  const local = gate?.report.local ?? deliveredResult(delivered, board);
  const global = gate?.report.global ?? globalResult(claim ? [] : (gated?.globalChecks ?? []));

  const thePackage: Destination = { kind: 'package', package: delivered.package };
  const findings: Destination = claim ? { kind: 'findings', task } : thePackage;
  const result = (key: 'local' | 'global', label: typeof local | typeof global, opens: Destination) =>
    item([task, key], label, label === 'not verified' ? UNVERIFIED[key] : MEANINGS[label], RESULT_TONES[label], opens);
  return {
    local: result('local', local, thePackage),
    global: result('global', global, findings),
    decision:
      gate && gate.state !== 'waiting'
        ? item(
            [task, 'decision'],
            standingWords(gate.report, gate.state),
            gate.report.findings.map(({ message }) => message).join(' ') || 'The gate found nothing in the way.',
            STANDING_TONES[gate.state],
            findings,
          )
        : undefined,
  };
}

export const deliveredResult = (event: EventOf<'delivered'>, { localResults }: BoardFacts): LocalResult =>
  event.failed ? 'failed locally' : (localResults.get(event.package) ?? 'not verified');
