import type { Claim } from '../../core/ledger/rules/claim';
import { pendingOffer } from '../../core/ledger/rules/offer';
import { judgeWritten } from '../../core/ownership/rules/verdict';
import { locationOf, type Snapshot } from '../../core/snapshot';
import { hasReachedTarget, isAtWork } from '../claims/merged';
import { clashesWith, type PackageClash, waitingPackageOf } from '../delivery/clashes';
import { readDrift } from '../drift/drift';
import { type Drift, evidenceIsStale } from '../drift/rules/drift';
import { declares, type StopReason, stopReasonsOf } from '../drift/rules/stopReasons';
import { type ClaimEdits, editsReader } from '../edits/edits';
import { readRefusals } from '../edits/store/sightings';
import { proposalsOf } from '../proposals/propose';

/** What a claim's owner must act on. */
export interface Observation {
  drift: Drift[];
  evidenceStale: boolean;
  stopReasons: StopReason[];
  /** The offer that waits for an answer. */
  handoff: { id: string; to: string; goal: string; at: string } | null;
  /** Its work has reached the target, and a session is still at work under it. */
  merged: boolean;
  /** The waiting packages that cannot land beside its own. */
  clashes: PackageClash[];
}

/** Observes every live claim, by its id. */
export async function observeClaims(snapshot: Snapshot): Promise<Map<string, Observation>> {
  const read = editsReader(snapshot);
  const observations = new Map<string, Observation>();
  for (const claim of snapshot.claims) {
    const needsEdits = declares(claim, 'ownership-conflict') || declares(claim, 'shared-artifact-needed');
    const location = snapshot.location.trusted && needsEdits && locationOf(snapshot, claim);
    observations.set(claim.id, await observeClaim(snapshot, claim, location ? await read(claim, location) : undefined));
  }
  return observations;
}

/** Without the claim's edits, its stop reasons know only of drift and of refused writes. */
export async function observeClaim(snapshot: Snapshot, claim: Claim, edits?: ClaimEdits): Promise<Observation> {
  const drift = snapshot.location.trusted ? await readDrift(snapshot, claim) : [];
  // A refusal counts until the owner's next step in the ledger, such as resuming or amending.
  const tried = readRefusals(snapshot.location).filter(({ task, at }) => task === claim.task && at > claim.renewedAt);
  const offer = pendingOffer(claim);
  const waiting = claim.state === 'delivered' && snapshot.location.trusted && (await waitingPackageOf(snapshot, claim));
  return {
    merged: isAtWork(snapshot, claim) && (await hasReachedTarget(snapshot, claim)),
    clashes: waiting ? await clashesWith(snapshot, claim, waiting) : [],
    drift,
    evidenceStale: evidenceIsStale(claim, drift),
    stopReasons: stopReasonsOf(claim, { drift, ...trespasses(snapshot, claim, tried, edits) }),
    handoff: offer ? { id: offer.handoff, to: offer.to, goal: offer.goal, at: offer.at } : null,
  };
}

function trespasses(snapshot: Snapshot, claim: Claim, tried: readonly { path: string }[], edits?: ClaimEdits) {
  const tree = { ...snapshot, worktree: claim.worktree, worktreeClaim: edits?.inTaskWorktree ? claim : undefined };
  const caller = { claim, task: claim.task, integrator: claim.owner === snapshot.integration.owner };
  const judged = [...tried, ...(edits?.own ?? [])]
    .map(({ path }) => judgeWritten(path, caller, tree))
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
