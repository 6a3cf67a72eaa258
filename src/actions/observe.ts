import type { Claim } from '../model/claim';
import { type Drift, evidenceIsStale } from '../model/drift';
import { pendingOffer } from '../model/handoff/offer';
import { declares, type StopReason, stopReasonsOf } from '../model/stopReasons';
import { judgeWritten } from '../model/verdict';
import { readRefusals } from '../repo/activity';
import { readDrift } from './drift';
import { editsReader, locationOf, type SessionEdits } from './edits';
import { proposalsOf } from './propose';
import type { Snapshot } from './snapshot';

/** What a claim's owner must act on. */
export interface Observation {
  drift: Drift[];
  evidenceStale: boolean;
  stopReasons: StopReason[];
  /** The offer that waits for an answer. */
  handoff: { id: string; to: string; goal: string; at: string } | null;
}

/** Observes every live claim, by its id. A caller that has read the edits already passes them as `editsOf`. */
export async function observeClaims(
  snapshot: Snapshot,
  editsOf?: (claim: Claim) => SessionEdits | undefined,
): Promise<Map<string, Observation>> {
  const { trusted } = snapshot.location;
  const read = editsReader(snapshot);
  const refusals = readRefusals(snapshot.location);
  const observations = new Map<string, Observation>();
  for (const claim of snapshot.claims) {
    const needsEdits = declares(claim, 'ownership-conflict') || declares(claim, 'shared-artifact-needed');
    const location = trusted && needsEdits && !editsOf && locationOf(snapshot, claim);
    const [drift, edits] = await Promise.all([
      trusted ? readDrift(snapshot, claim) : [],
      location ? read(claim, location) : editsOf?.(claim),
    ]);
    // A refusal counts until the owner's next step in the ledger, such as resuming or amending.
    const tried = refusals.filter(({ task, at }) => task === claim.task && at > claim.renewedAt);
    const offer = pendingOffer(claim);
    observations.set(claim.id, {
      drift,
      evidenceStale: evidenceIsStale(claim, drift),
      stopReasons: stopReasonsOf(claim, { drift, ...trespasses(snapshot, claim, tried, edits) }),
      handoff: offer ? { id: offer.handoff, to: offer.to, goal: offer.goal, at: offer.at } : null,
    });
  }
  return observations;
}

function trespasses(snapshot: Snapshot, claim: Claim, tried: readonly { path: string }[], edits?: SessionEdits) {
  const tree = { ...snapshot, worktree: claim.worktree, worktreeClaim: edits?.inTaskWorktree ? claim : undefined };
  const session = { claim, task: claim.task, integrator: claim.owner === snapshot.integration.owner };
  const judged = [...tried, ...(edits?.own ?? [])]
    .map(({ path }) => judgeWritten(path, session, tree))
    .filter(({ allowed, staysOnBranch }) => !allowed && !staysOnBranch);
  const pathsWith = (wanted: string) => judged.filter(({ verdict }) => verdict === wanted).map(({ path }) => path);
  const intrusions = edits?.conflicts.filter(({ writer, uncertain }) => !uncertain && writer.task !== claim.task) ?? [];
  return {
    contested: [...pathsWith('foreign'), ...intrusions.map(({ path }) => path)],
    sharedNeeded: pathsWith('shared').filter(
      (path) => !proposalsOf({ snapshot }, claim).some((proposal) => proposal.path === path),
    ),
  };
}
