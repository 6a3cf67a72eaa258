import { some } from '../../../base/text/text';
import type { EventOf } from '../../../core/ledger/rules/events';
import type { GateDecision } from '../../gate/rules/findings';
import { globalResult } from '../../gate/rules/report';
import { type BoardFacts, item, type LocalResult, type TaskFacts } from './facts';
import type { Destination, Lane, Tone } from './types';

/** A local pass never looks like a global one. */
export const RESULT_TONES: Record<LocalResult | ReturnType<typeof globalResult>, Tone> = {
  'passed locally': 'info',
  'passed globally': 'good',
  'failed locally': 'bad',
  'failed globally': 'bad',
  'not verified': 'plain',
};

export const DECISION_TONES: Record<GateDecision, Tone> = {
  accept: 'good',
  needs_evidence: 'warning',
  conflict: 'bad',
  stop: 'bad',
};

/** What is known of a task's latest package. An earlier package's results, or a released claim's, count for nothing. */
export function resultsOf(facts: TaskFacts, board: BoardFacts): Pick<Lane, 'local' | 'global' | 'decision'> {
  const { terms, claim, watch, preflight } = facts;
  const task = terms.id;
  const events = facts.events.slice(facts.events.findLastIndex(({ type }) => type === 'released') + 1);
  const delivered = events.findLast((event) => event.type === 'delivered');
  if (!delivered || preflight) return {};
  const gated = events.findLast(
    (event): event is EventOf<'gated'> => event.type === 'gated' && event.package === delivered.package,
  );
  const thePackage: Destination = { kind: 'package', package: delivered.package };
  const findings: Destination = claim ? { kind: 'findings', task } : thePackage;
  const stale = watch?.evidenceStale ?? false;

  const [local, whyLocal] = localOf(delivered, board.localResults.get(delivered.package), stale);
  const overtaken = gated && claim?.records.findLast(({ type }) => type !== 'integrating')?.id !== gated.id;
  const moved = watch?.targetCommit !== undefined && watch.targetCommit !== gated?.targetCommit;
  const doubt = stale ? STALE : moved ? MOVED : claim && overtaken ? OVERTAKEN : undefined;
  const [global, whyGlobal] = globalOf(gated, doubt);
  const standing = gated?.findings.map((code) => code.replaceAll('_', ' ')) ?? [];
  return {
    local: item([task, 'local'], local, whyLocal, RESULT_TONES[local], thePackage),
    global: item([task, 'global'], global, whyGlobal, RESULT_TONES[global], findings),
    decision:
      gated && !overtaken && !(doubt && gated.decision === 'accept')
        ? item(
            [task, 'decision'],
            gated.decision.replace('_', ' '),
            standing.length > 0
              ? `The gate found: ${some([...new Set(standing)], 6)}.`
              : 'The gate found nothing in the way.',
            DECISION_TONES[gated.decision],
            findings,
          )
        : undefined,
  };
}

const STALE = 'An input has changed since the checks ran, so they are no longer evidence.';
const MOVED = 'The target has moved since the gate ran. Gate it again.';
const OVERTAKEN = 'More has happened to the claim since the gate ran. Gate it again.';

function localOf(
  { failed }: EventOf<'delivered'>,
  result: LocalResult | undefined,
  stale: boolean,
): [LocalResult, string] {
  if (failed) return ['failed locally', "A check failed in the owner's worktree."];
  if (stale) return ['not verified', STALE];
  if (!result) return ['not verified', 'The package is not in this clone, or was changed after it was delivered.'];
  if (result === 'not verified') return [result, 'A check did not run, or the contract has none.'];
  return [result, "The contract's checks passed for the owner. That says nothing of the merged result."];
}

/** A pass counts only while there is no `doubt`. A failure stands until the gate runs again. */
function globalOf(
  gated: EventOf<'gated'> | undefined,
  doubt: string | undefined,
): [ReturnType<typeof globalResult>, string] {
  if (!gated) return ['not verified', "The ledger's recent events show no gate for this package."];
  const result = globalResult(gated.globalChecks);
  if (doubt && result === 'passed globally') return ['not verified', doubt];
  const checks = gated.globalChecks.map(({ name, outcome }) => `${name} ${outcome.replace('_', ' ')}`);
  const target = gated.targetCommit === undefined ? '' : ` with ${gated.targetCommit.slice(0, 10)}`;
  return [result, checks.length > 0 ? `Merged${target}: ${some(checks, 6)}.` : 'The gate ran no global check.'];
}
