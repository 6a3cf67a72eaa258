import crypto from 'node:crypto';
import { hashFiles } from '../../base/files/hashes';
import { findBranch, mainBranch } from '../../base/git/branches';
import { ensureWorktreeId, readCloneId } from '../../base/git/location';
import { commitPlainFolder } from '../../base/git/plainFolder';
import { readStatus, type WorktreeStatus } from '../../base/git/status';
import type { FileHash } from '../../base/paths/change';
import { type Context, hasLostWorktree, personName } from '../../core/context';
import { isPlan } from '../../core/contracts/rules/plans';
import { termChanges } from '../../core/contracts/rules/terms';
import type { Terms } from '../../core/contracts/rules/types';
import type { Claim } from '../../core/ledger/rules/claim';
import type { Grant } from '../../core/ledger/rules/events';
import type { LedgerState } from '../../core/ledger/rules/state';
import {
  alreadyClaimed,
  alreadyDone,
  doneByTeammate,
  isClaimable,
  type Preflight,
  unclassified,
} from '../../core/ownership/rules/preflight';
import { isAwaited } from '../../core/remote/rules/team';
import { catchUp } from '../../core/remote/sync';
import { hasLeftBase, requireSafeState } from '../../core/safeState';
import { contractOf, isMerged, type Location, readSnapshot, type Snapshot } from '../../core/snapshot';
import { copyInputs } from '../drift/store/inputCopies';
import { hashInputs } from '../drift/store/inputs';
import { readBaseline, removeBaseline, writeBaseline } from '../edits/store/baselines';
import { noteBeforeClaim, othersIn } from '../journal/forTasks';
import { originOfWork, startOfWork, takeUpEarlierWork, workToGoOnWith } from './earlierWork';
import { doneOnBranch, endDoneClaims } from './endClaims';
import { recordGrant } from './grant';
import { tasksWithLinesIn } from './openFiles';
import { missingContract, preflightTerms } from './preflight';

/** One answer for all dirty files inside the paths, or the list of those to keep. */
export type DirtyAnswer = 'keep' | 'avoid' | { keep: readonly string[] };

export interface ClaimOptions {
  dirty?: DirtyAnswer;
  takeOver?: boolean;
  /** Who holds the claim, when it is not the contract's owner. */
  owner?: string;
  succession?: Succession;
}

/** What a takeover by consent inherits, in place of the contract's terms and a fresh start. */
export interface Succession {
  terms: Terms;
  /** The files that hold the work so far. They are part of the task, with no need to ask. */
  carried: readonly string[];
  /** Where that work began, when the worktree's HEAD already holds some of it. */
  base?: string;
  /** Throws unless the holder still consents. It is asked inside the transaction. */
  confirm(holder: Claim | undefined): void;
}

export interface ClaimOutcome extends Preflight {
  claim?: Claim;
  /** With `dirty_files_unclassified`: the files that need an answer. */
  dirtyFiles?: string[];
}

/** Preflight plus one atomic write to the ledger. A refusal is an outcome, not an error. */
export async function claimTask(asked: Context, task: string, options: ClaimOptions = {}): Promise<ClaimOutcome> {
  const context = await upToDate(asked);
  const { snapshot } = context;
  const { location } = snapshot;
  const previous = snapshot.claims.find((claim) => claim.task === task);
  const contract = contractOf(snapshot, task) ?? (previous && { terms: previous.terms, file: previous.contractFile });
  if (!contract) return missingContract(snapshot, task);
  if (snapshot.isDone(task) && !isMerged(snapshot, task)) return alreadyDone(task);
  if (!previous && isAwaited(snapshot.ledger, task)) return doneByTeammate(task);
  const { succession } = options;
  const { terms } = succession ?? contract;

  const check = ({ claims }: Pick<LedgerState, 'claims'>): Preflight => {
    const holder = claims.find((claim) => claim.task === task);
    succession?.confirm(holder);
    return holder && !(options.takeOver && holder.id === previous?.id)
      ? alreadyClaimed(holder, snapshot.worktree, hasLostWorktree(snapshot, holder))
      : preflightTerms(snapshot, terms, claims);
  };
  let outcome = check(snapshot);
  if (!isClaimable(outcome)) return outcome;

  // A merge that has stopped leaves HEAD a sound base, and settling its conflicts may be the task.
  await requireSafeState(location, undefined, { whileMerging: true });
  if (location.kind === 'plain') await commitPlainFolder(location);
  const [status, target] = await Promise.all([readStatus(location), targetAfter(snapshot, previous)]);
  if (target !== undefined && (await doneOnBranch(location, target))(task, contract.file)) return alreadyDone(task);

  const worktree = ensureWorktreeId(location);
  // A takeover in the same worktree goes on from where the work stands.
  const inherited = previous?.worktree === worktree ? previous : undefined;
  const carried = new Set(succession?.carried);
  const dirtyFiles = newlyCovered(snapshot, status, terms, inherited?.terms).filter((path) => !carried.has(path));
  const entangled = await tasksWithLinesIn(snapshot, task, dirtyFiles, status.head);
  if (entangled) return entangled;
  if (dirtyFiles.length > 0 && !options.dirty) {
    const question = unclassified(dirtyFiles);
    return { ...question, messages: [...question.messages, ...(await othersIn(asked, dirtyFiles))], dirtyFiles };
  }
  const kept = new Set(keptOf(dirtyFiles, options.dirty));
  const leftOut = inherited
    ? readBaseline(location, inherited.id)
    : await hashFiles(
        location.root,
        status.dirty.map(({ path }) => path).filter((path) => !carried.has(path)),
      );
  const avoided = dirtyFiles.filter((path) => !kept.has(path));

  const inheritedBase = inherited && !(await hasLeftBase(location, inherited)) ? inherited.base : succession?.base;
  const start =
    inheritedBase === undefined
      ? await startOfWork(snapshot, terms, status, target)
      : { base: inheritedBase, notes: [] };

  const origin = originOfWork(snapshot, task, worktree, succession !== undefined);

  const id = crypto.randomUUID();
  const changes = previous ? termChanges(previous.terms, terms) : [];
  const grant: Grant = {
    work: previous?.work ?? workToGoOnWith(snapshot, task, worktree) ?? id,
    owner: options.owner ?? (isPlan(task, contract.file) ? personName(snapshot) : terms.owner),
    agent: asked.caller.agent,
    terms,
    contractFile: contract.file,
    worktree,
    branch: status.branch,
    target,
    base: start.base,
    origin: origin === start.base ? undefined : origin,
    inputs:
      previous && (succession || (inherited && changes.length === 0))
        ? previous.inputs
        : await hashInputs(location, terms.inputs),
    avoided: [...(inherited?.avoided ?? []), ...avoided],
    leaseMinutes: snapshot.integration.leaseMinutes,
  };

  // The baseline comes first, so that no granted claim is ever without it.
  const baseline = [
    ...leftOut.filter(({ path }) => !dirtyFiles.includes(path)),
    ...(await hashFiles(location.root, avoided)),
  ];
  writeBaseline(location, id, baseline);
  const shared = status.dirty.map(({ path }) => path).filter((path) => snapshot.ownership.isShared(path));
  noteBeforeClaim(location, shared);
  const state = await recordGrant(context, 'remit claim', terms, (latest) => {
    const isOver = latest.ended.some(
      (ended) =>
        ended.task === task &&
        ended.end.type === 'integrated' &&
        !snapshot.ledger.ended.some(({ end }) => end.id === ended.end.id),
    );
    outcome = isOver ? alreadyDone(task) : check(latest);
    const hasNeighbours =
      latest.claims.some((other) => other.worktree === worktree && (other.task !== task || other.hasNeighbours)) ||
      undefined;
    return isClaimable(outcome)
      ? { type: 'claimed', claim: id, task, grant: { ...grant, hasNeighbours }, supersedes: previous?.id, changes }
      : undefined;
  });
  const claim = state.claims.find((candidate) => candidate.id === id);
  if (!claim) {
    removeBaseline(location, id);
    return outcome;
  }
  copyInputs(location, claim);
  const notes = succession ? [] : await takeUpEarlierWork(snapshot, claim);
  return { ...outcome, messages: [...outcome.messages, ...start.notes, ...notes], claim };
}

/** The context in which to ask for a grant. In a team it needs the remote. */
export const upToDate = async (context: Context): Promise<Context> => afterSettling(await catchUp(context));

/** The context once the claims whose work has reached their target have ended. */
export async function afterSettling(context: Context): Promise<Context> {
  const { snapshot } = context;
  const ended = await endDoneClaims(context);
  return ended.length > 0 ? { ...context, snapshot: await readSnapshot(snapshot.location, snapshot) } : context;
}

/** Keeps files that Remit put into a claim's worktree out of its package, for as long as they stay as they are. */
export function leaveOut(location: Location, claim: string, files: readonly FileHash[]): void {
  const others = readBaseline(location, claim).filter(({ path }) => !files.some((file) => file.path === path));
  writeBaseline(location, claim, [...others, ...files]);
}

/** The dirty files that `terms` cover and `before` did not. */
export function newlyCovered(
  { ownership }: Snapshot,
  { dirty }: WorktreeStatus,
  terms: Terms,
  before?: Terms,
): string[] {
  return dirty
    .map(({ path }) => path)
    .filter((path) => ownership.covers(terms.exclusivePaths, path) && !ownership.isShared(path))
    .filter((path) => !before || !ownership.covers(before.exclusivePaths, path));
}

export function keptOf(paths: readonly string[], answer: DirtyAnswer | undefined): string[] {
  return paths.filter((path) => (typeof answer === 'object' ? answer.keep.includes(path) : answer === 'keep'));
}

/** The branch that a new claim will merge into: the configured one, or else the main worktree's. */
export async function targetOf({ location, integration }: Snapshot): Promise<string | undefined> {
  if (location.kind === 'plain') return undefined;
  return integration.target === undefined
    ? mainBranch(location)
    : (await findBranch(location, integration.target)).name;
}

/** A takeover keeps the target, unless that branch was deleted. Another clone may just not have it yet. */
export async function targetAfter(snapshot: Snapshot, previous: Claim | undefined): Promise<string | undefined> {
  if (previous?.target === undefined) return targetOf(snapshot);
  const { name, commit } = await findBranch(snapshot.location, previous.target);
  return commit === undefined && previous.clone === readCloneId(snapshot.location) ? targetOf(snapshot) : name;
}
