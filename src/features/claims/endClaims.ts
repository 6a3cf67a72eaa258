import { fileAt } from '../../base/git/blobs';
import { findBranch } from '../../base/git/branches';
import { isAncestor } from '../../base/git/history';
import { pathsIn } from '../../base/git/trees';
import type { Context } from '../../core/context';
import { DONE_FOLDER, doneRecordPath, isDoneBy } from '../../core/contracts/rules/done';
import { PLANS_FOLDER } from '../../core/contracts/rules/plans';
import { record } from '../../core/ledger/record';
import { about, type Claim, recordsOf, reservationOf } from '../../core/ledger/rules/claim';
import { readLanding, removeGateFiles } from '../../core/ledger/store/landing';
import { readLedger } from '../../core/ledger/store/read';
import { type Location, readSnapshot, type Snapshot } from '../../core/snapshot';
import { forgetInputs } from '../drift/store/inputCopies';
import { removeBaseline } from '../edits/store/baselines';
import { removeActivity } from '../edits/store/sightings';
import { hasReachedTarget, isAtWork } from './merged';

/**
 * Ends, in the ledger, every claim whose done record has reached its target branch or that branch's checkout. This is
 * how a merged pull request frees its paths. Gives the claims that it ended.
 */
export async function endDoneClaims(context: Context): Promise<Claim[]> {
  const { location, ledger, claims } = context.snapshot;
  const live = new Set(claims);
  const targets = new Set(ledger.claims.flatMap(({ target }) => target ?? []));
  const onBranch = new Map(
    await Promise.all([...targets].map(async (target) => [target, await doneOnBranch(location, target)] as const)),
  );
  // The gate writes the record before it moves the branch, and may yet undo that.
  const landing = readLanding(location);
  const arrived = ledger.claims.filter(
    (claim) =>
      onBranch.get(claim.target ?? '')?.(claim.task, claim.contractFile) === true ||
      (!live.has(claim) && claim.work !== landing?.work),
  );
  for (const claim of arrived) await endClaim(context, claim);
  return [
    ...arrived,
    ...(await endMergedClaims(
      context,
      claims.filter((claim) => !arrived.includes(claim)),
    )),
  ];
}

/** Ends those of `claims` whose work has reached the target with no done record, and gives them. */
export async function endMergedClaims(context: Context, claims = context.snapshot.claims): Promise<Claim[]> {
  const { snapshot } = context;
  const ended: Claim[] = [];
  for (const claim of claims) {
    if (reservationOf(claim) || isAtWork(snapshot, claim) || !(await hasReachedTarget(snapshot, claim))) continue;
    await record(context, (latest) =>
      latest.claims.some(({ id, records }) => id === claim.id && records.length === claim.records.length)
        ? { type: 'integrated', gated: false, merged: true, ...about(claim) }
        : undefined,
    );
    forgetClaim(snapshot.location, claim);
    ended.push(claim);
  }
  return ended;
}

/** The snapshot once merged claims have ended. Where the ledger cannot be written, they stay. */
export async function withoutMergedClaims(context: Context): Promise<Snapshot> {
  const { snapshot } = context;
  const someAreDone = snapshot.ledger.claims.length > snapshot.claims.length;
  const ended = await (someAreDone ? endDoneClaims : endMergedClaims)(context).catch(() => []);
  return ended.length > 0 ? readSnapshot(snapshot.location, snapshot) : snapshot;
}

/** Records that a claim's done record has arrived. Whichever process sees that first, the log says how it got there. */
export async function endClaim(context: Context, claim: Claim): Promise<void> {
  const { location } = context.snapshot;
  const current = readLedger(location.stateDir).claims.find(({ work }) => work === claim.work) ?? claim;
  const reservation = reservationOf(current);
  const ref = claim.target === undefined ? 'HEAD' : (await findBranch(location, claim.target)).ref;
  const gated = reservation ?? (await mergedResultOf(location, current, ref));
  const commit = gated?.commit && (await isAncestor(location, gated.commit, ref)) ? gated.commit : undefined;
  await record(context, ({ claims }) =>
    claims.some(({ id }) => id === current.id)
      ? {
          type: 'integrated',
          gated: gated !== undefined,
          package: gated?.package,
          commit,
          ...about(current),
        }
      : undefined,
  );
  forgetClaim(location, current);
}

/** Of the results that the gate put on a branch, the one that the target has. It need not be the last. */
async function mergedResultOf(location: Location, claim: Claim, ref: string) {
  const results = recordsOf(claim, 'finished').flatMap(({ gated }) => gated ?? []);
  const record = results.length > 0 ? await fileAt(location, ref, doneRecordPath(claim.task)) : undefined;
  return results.findLast((result) => record?.includes(result.package));
}

/** Tells whether a local branch shows a task as done. A branch with no commit shows none. */
export async function doneOnBranch(
  location: Location,
  branch: string,
): Promise<(task: string, contractFile?: string) => boolean> {
  const { commit } = await findBranch(location, branch);
  const files = commit === undefined ? [] : await pathsIn(location, commit, DONE_FOLDER, PLANS_FOLDER);
  const records = new Set(files.map((file) => file.normalize('NFC')));
  return (task, contractFile) => isDoneBy(records, task, contractFile);
}

/** Drops the local notes of a claim that has ended. Its proposals and packages are somebody's work, and stay. */
export function forgetClaim(location: Location, { id, work, supersedes }: Claim): void {
  removeActivity(location, work);
  forgetInputs(location, work);
  removeGateFiles(location, work);
  for (const claim of [id, ...supersedes]) removeBaseline(location, claim);
}
