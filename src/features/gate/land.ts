import { type CheckoutState, readCheckout } from '../../base/git/checkout';
import { commitTree } from '../../base/git/history';
import { readWorktreeId } from '../../base/git/location';
import { changedPaths } from '../../base/git/trees';
import type { Context } from '../../core/context';
import { record, recordOn } from '../../core/ledger/record';
import { about, reservationOf } from '../../core/ledger/rules/claim';
import { type Landing, readLanding, removeLanding, writeLanding } from '../../core/ledger/store/landing';
import { notHandedOff } from '../../core/packages/handedOff';
import { endClaim } from '../claims/endClaims';
import { asRemit } from '../journal/forTasks';
import type { Assessment } from './assess';
import { keepOthersLines, type KeptLines } from './othersLines';
import type { GateResult } from './result';
import { finding, type Finding } from './rules/findings';
import { readUncommitted, writeUncommitted } from './store/files';
import { land, resolveLanding } from './store/landing';

/** Whoever lands or undoes a landing holds this. */
export const INTEGRATION_HOLD = 'integrate';

type Outcome = { landed: true; commit: string | undefined } | { landed: false; obstacles: Finding[] };

/** With no obstacles and no landing, something moved first. */
export async function landResult(
  context: Context,
  assessment: Assessment,
  { tree: after, message }: GateResult,
  commits: boolean,
): Promise<Outcome> {
  const { location, claim, delivery, target } = assessment;
  const commit = commits ? await commitTree(location, after, target.commit, message, { asUser: true }) : undefined;
  const state = await checkoutFor(assessment, after);
  const obstacles = await obstaclesIn(assessment, state, commits);
  if (obstacles.length > 0) return { landed: false, obstacles };

  const landing: Landing = {
    task: claim.task,
    work: claim.work,
    package: delivery.id,
    before: target.tree,
    after,
    move: commit && target.ref ? { ref: target.ref, from: target.commit, to: commit } : undefined,
    checkout: state && {
      root: state.root,
      // An edit of the contract that is newer than the delivered one stays an uncommitted change.
      writes: state.writes.filter(
        (file) => !state.untouched.has(file) && (file !== claim.contractFile || !state.dirty.includes(file)),
      ),
      files: state.files,
      disk: state.disk,
      index: state.index,
    },
  };
  writeLanding(location, landing);
  let landed: boolean;
  try {
    const reserved = await recordOn(context, claim, ({ records }) =>
      records.length === claim.records.length
        ? { type: 'integrating', package: delivery.id, tree: after, commit }
        : undefined,
    );
    if (reservationOf(reserved)?.tree === after) {
      if (!commits && target.checkout && target.ref !== undefined) {
        const waiting = readUncommitted(target.checkout).filter(({ task }) => target.uncommitted.includes(task));
        writeUncommitted(target.checkout, [...waiting, { task: claim.task, before: target.tree, after }]);
      }
      const written = (landing.checkout?.writes ?? []).filter((file) => !commits || state?.settled.has(file));
      await asRemit(target.checkout ?? location, written, () => land(location, landing), true);
    }
  } finally {
    landed = await conclude(context, landing);
  }
  return landed ? { landed, commit } : { landed, obstacles: [] };
}

/** Completes or undoes the landing of a process that was killed, and says which. Call it only under the hold. */
export async function finishInterrupted(context: Context): Promise<string | undefined> {
  const landing = readLanding(context.snapshot.location);
  if (!landing) return undefined;
  const landed = await conclude(context, landing);
  return `An integration of ${landing.task} was interrupted, and is now ${landed ? 'complete' : 'undone'}.`;
}

/** Every landing ends here, whether it went well, failed or was killed. */
async function conclude(context: Context, landing: Landing): Promise<boolean> {
  const { location, ledger } = context.snapshot;
  const landed = await resolveLanding(location, landing);
  const claim = ledger.claims.find(({ work }) => work === landing.work);
  if (claim && landed) await endClaim(context, claim);
  else if (claim) {
    await record(context, ({ claims }) => {
      const current = claims.find(({ work }) => work === landing.work);
      if (!current || reservationOf(current)?.tree !== landing.after) return undefined;
      return { type: 'integration_undone', package: landing.package, ...about(current) };
    });
  }
  removeLanding(location);
  return landed;
}

/** What landing would overwrite or spoil. It is asked before the checks, to spare their time, and again after them. */
export async function inTheWay(assessment: Assessment, commits: boolean): Promise<Finding[]> {
  const { tree } = assessment.merge;
  return tree === undefined ? [] : obstaclesIn(assessment, await checkoutFor(assessment, tree), commits);
}

async function checkoutFor(assessment: Assessment, after: string): Promise<(CheckoutState & KeptLines) | undefined> {
  const { checkout, tree } = assessment.target;
  const state = checkout && (await readCheckout(checkout, tree, after));
  return state && { ...state, ...(await keepOthersLines(assessment, state, after)) };
}

async function obstaclesIn(
  assessment: Assessment,
  state: (CheckoutState & KeptLines) | undefined,
  commits: boolean,
): Promise<Finding[]> {
  const { location, claim, target, trees, changes, ownership } = assessment;
  if (target.obstacle) return [finding('checkout_in_the_way', '', target.obstacle.message, target.obstacle.next)];
  if (!state || !target.checkout) return [];

  // The task's own files are expected in a shared tree: as delivered on disk, and in any earlier state in the index.
  const own = new Set(changes.map(({ path }) => path));
  const notAsDelivered = new Set(await changedPaths(location, state.disk, trees.tree));
  const worksHere = claim.worktree === readWorktreeId(target.checkout.localDir);
  // What is staged of an open file may be another's, so it must be on disk too.
  const onlyStaged = new Set(await changedPaths(location, state.index, state.disk));
  const isEdited = (file: string) => (ownership.isOpenTo(claim.task, file) ? !onlyStaged.has(file) : own.has(file));
  const foreign = commits ? state.staged.filter((file) => !worksHere || !isEdited(file)) : [];
  const edited = state.dirty.filter((file) => !state.settled.has(file) && (!own.has(file) || notAsDelivered.has(file)));
  const staged = await notHandedOff(location, claim, state.index, foreign);
  const dirty = await notHandedOff(location, claim, state.disk, edited);
  const causes = new Map([
    ...staged.map((file) => [file, 'a staged change'] as const),
    ...dirty.map((file) => [file, 'an uncommitted change'] as const),
    ...state.obstructed.map((file) => [file, 'a folder, a link or an unfinished merge'] as const),
  ]);
  causes.delete(claim.contractFile);
  return [...causes].map(([file, cause]) =>
    finding(
      'checkout_in_the_way',
      file,
      `Integrating would overwrite ${cause} at ${file}, in ${state.root}.`,
      state.obstructed.includes(file)
        ? 'Move it away, or settle the conflict, then integrate again.'
        : 'Commit that, put it aside or undo it, then integrate again.',
    ),
  );
}
