import { RemitError } from '../../base/errors';
import { statOf } from '../../base/files/files';
import { hashFiles } from '../../base/files/hashes';
import { hasObject } from '../../base/git/history';
import { readCloneId } from '../../base/git/location';
import { readStatus, type WorktreeStatus } from '../../base/git/status';
import { diffTrees } from '../../base/git/trees';
import { some } from '../../base/text/text';
import type { Context } from '../../core/context';
import { INTEGRATION_FILE } from '../../core/contracts/rules/types';
import { recordOn } from '../../core/ledger/record';
import type { Claim } from '../../core/ledger/rules/claim';
import { requireOffer } from '../../core/ledger/rules/offer';
import { notHandedOff } from '../../core/packages/handedOff';
import type { Handoff } from '../../core/packages/rules/handoffFormat';
import { unpackHandoff } from '../../core/packages/store/handoffs';
import { isRemoteFailure } from '../../core/remote/rules/failures';
import { requireSafeState } from '../../core/safeState';
import { contractOf, type Location, locationOf, readSnapshot, type Snapshot } from '../../core/snapshot';
import { claimTask, type DirtyAnswer, leaveOut, upToDate } from '../claims/claim';
import { copyFiles } from '../claims/move';
import { noteEdits } from '../edits/note';
import { addProposal, readProposals, removeProposal } from '../proposals/store/proposals';
import { inNewWorktree, runSetup, type Started, type WorktreeOptions } from '../worktrees/start';
import { type Carried, carryWork } from '../worktrees/store/carry';
import { readOffer, requireWithin, workOf } from './offer';

export interface AcceptOptions extends WorktreeOptions {
  /** Take the work into a new worktree, and not into the session's. */
  worktree?: boolean;
  /** For the receiver's own dirty files inside the scope. */
  dirty?: DirtyAnswer;
  /** The id of the offer that the receiver has read. */
  seen?: string;
}

export interface Accepted extends Started {
  handoff: Handoff;
}

interface Transfer {
  claim: Claim;
  handoff: Handoff;
  /** The sender's worktree, if it is on this machine. */
  sender?: Location;
}

/** Verifies an offer, carries its work over and moves the claim. A refusal leaves both sides' files as they were. */
export async function acceptHandoff(asked: Context, task: string, options: AcceptOptions = {}): Promise<Accepted> {
  const context = await upToDate(asked);
  const { snapshot } = context;
  const { location } = snapshot;
  const { claim, handoff } = await readOffer(snapshot, task, options.seen);
  const transfer = { claim, handoff, sender: locationOf(snapshot, claim) };
  await verify(snapshot, transfer);
  if (!options.worktree) return { ...(await receive(context, transfer, options.dirty)), handoff };

  const request = { task, target: claim.target, commit: handoff.base, folder: options.path };
  return inNewWorktree(context, request, async (worktree) => {
    const contractFile = contractOf(snapshot, task)?.file;
    copyFiles(location, worktree.location, [INTEGRATION_FILE, ...(contractFile ? [contractFile] : [])]);
    // Setup comes before the work, which could otherwise put its own scripts in the way of it.
    const { setup } = await runSetup(snapshot, worktree, options);
    const outcome = await receive({ ...context, snapshot: await readSnapshot(worktree.location) }, transfer, 'keep');
    return {
      ...outcome,
      handoff,
      worktree: outcome.claim && { path: worktree.location.root, branch: worktree.branch, setup },
    };
  });
}

async function verify(snapshot: Snapshot, { claim, handoff, sender }: Transfer): Promise<void> {
  const { location } = snapshot;
  requireWithin(snapshot, handoff.scope, claim);
  if (!(await hasObject(location, handoff.base))) {
    throw new RemitError(
      'refused',
      'base_missing',
      `This clone lacks the commit ${handoff.base.slice(0, 10)}. Run "git fetch" ("git fetch --unshallow" in a shallow clone), or ask ${claim.owner} to push it.`,
    );
  }
  await unpackHandoff(location, handoff);
  const now = sender && (await workOf(snapshot, claim, sender, handoff.scope));
  const files = now ? (await diffTrees(location, handoff.tree, now.tree)).map(({ path }) => path) : [];
  if (files.length === 0) return;
  throw new RemitError(
    'refused',
    'handoff_outdated',
    `${some(files)} changed after the offer, so accepting would leave work behind. Ask ${claim.owner} to offer again.`,
    { files },
  );
}

async function receive(context: Context, transfer: Transfer, dirty: DirtyAnswer | undefined): Promise<Started> {
  const { snapshot } = context;
  const { location } = snapshot;
  const { claim: previous, handoff } = transfer;
  await requireSafeState(location);
  const status = await readStatus(location);
  const inPlace = previous.worktree === snapshot.worktree;
  // A task that comes back finds the files as it left them.
  const onlyCopies = (found: string, files: string[]) => notHandedOff(location, previous, found, files);
  const carried = inPlace ? undefined : await carryWork(location, status.head, handoff.base, handoff.tree, onlyCopies);
  if (!transfer.sender && previous.clone !== readCloneId(location)) replaceProposals(location, transfer);
  const paths = [...handoff.artifacts.map(({ path }) => path), ...(carried?.paths ?? [])];
  const succession = {
    terms: { ...previous.terms, exclusivePaths: handoff.scope },
    carried: paths,
    base: (await holdsPartOf(location, status, transfer)) ? handoff.base : undefined,
    confirm: (holder: Claim | undefined) => void requireOffer(handoff.task, holder, handoff.id),
  };
  const { claim, ...outcome } = await claimTask(context, handoff.task, {
    takeOver: true,
    owner: handoff.to,
    dirty,
    succession,
  }).finally(() => carried && undoUnlessHeld(location, handoff.task, carried));
  if (!claim) return outcome;

  const own = {
    snapshot: await readSnapshot(location),
    caller: { ...context.caller, claim, supersededBy: undefined },
  };
  if (!inPlace)
    noteEdits(
      own,
      paths.filter((path) => !snapshot.ownership.covers(handoff.scope, path)),
    );
  const messages = [...outcome.messages, ...(await bringContract(snapshot, claim, transfer))];
  await recordOn(own, claim, { type: 'handoff_accepted', handoff: handoff.id, from: handoff.from }).catch(
    (error: unknown) => {
      // The claim has moved, and a remote that is away now costs only a line in the log.
      if (!isRemoteFailure(error)) throw error;
    },
  );
  return { ...outcome, messages, claim };
}

/** The files are written before the claim moves. When two accept into one worktree, they are the winner's. */
async function undoUnlessHeld(location: Location, task: string, carried: Carried): Promise<void> {
  const { claims, worktree } = await readSnapshot(location);
  if (!claims.some((claim) => claim.task === task && claim.worktree === worktree)) await carried.undo();
}

/** Whether the receiver is on the sender's branch, where commits since the base are the task's work. */
async function holdsPartOf(
  location: Location,
  { head, branch }: WorktreeStatus,
  { claim, handoff }: Transfer,
): Promise<boolean> {
  if (branch === claim.target) return false;
  const committed = new Set((await diffTrees(location, handoff.base, head)).map(({ path }) => path));
  return handoff.artifacts.some(({ path }) => committed.has(path));
}

/** In one clone the proposals stay with the work. From another, they replace those of an earlier turn here. */
function replaceProposals(location: Location, { claim, handoff }: Transfer): void {
  readProposals(location, claim.work).forEach(removeProposal);
  for (const { proposal, whole } of handoff.proposals) addProposal(location, claim.work, proposal, whole);
}

/** An uncommitted contract comes from the sender's worktree, never from the offer. Gives what is left to do. */
async function bringContract(snapshot: Snapshot, { id }: Claim, { claim, sender }: Transfer): Promise<string[]> {
  const { location, ownership } = snapshot;
  if (contractOf(snapshot, claim.task)) return [];
  const file = claim.contractFile;
  const isAt = ({ root }: Location) => statOf(`${root}/${file}`) !== undefined;
  if (!sender || !ownership.isContractFile(file) || !isAt(sender) || isAt(location))
    return [`Its contract is not in this worktree. Get ${file} from ${claim.owner} before you deliver.`];
  copyFiles(sender, location, [file]);
  leaveOut(location, id, await hashFiles(location.root, [file]));
  return [];
}
