import path from 'node:path';
import { RemitError } from '../../base/errors';
import { readBytes } from '../../base/files/files';
import { hashFiles } from '../../base/files/hashes';
import { fileAt } from '../../base/git/blobs';
import type { FileDiff } from '../../base/git/patch';
import { changeOfMode, treeWith } from '../../base/git/status';
import { withEntries } from '../../base/git/trees';
import type { Change } from '../../base/paths/change';
import { some } from '../../base/text/text';
import { claimHere, type Context } from '../../core/context';
import { doneRecordPath } from '../../core/contracts/rules/done';
import { recordOn } from '../../core/ledger/record';
import type { Claim } from '../../core/ledger/rules/claim';
import { judgeWritten } from '../../core/ownership/rules/verdict';
import { anyFailed, historyOf } from '../../core/packages/rules/contents';
import type { Artifact, DeliveryPackage, Proposal } from '../../core/packages/rules/format';

import { requireSafeState } from '../../core/safeState';
import type { Snapshot } from '../../core/snapshot';
import { type DirtyAnswer, keptOf } from '../claims/claim';
import { readDrift } from '../drift/drift';
import { type ClaimEdits, readEdits } from '../edits/edits';
import { leftOutOfPackage } from '../edits/leftOut';
import { noteEdits } from '../edits/note';
import { readBaseline, writeBaseline } from '../edits/store/baselines';
import { ownLinesOf } from '../journal/forTasks';
import { isIn } from '../journal/work';
import { proposalsOf } from '../proposals/propose';
import { contentProposal } from '../proposals/store/proposals';
import { assemblePackage, type PackageOptions, type PackagePlan } from './assemble';
import { redact } from './store/checks';
import { agreedChecks } from './verify';

export { PACKAGE_FILES, packageDir } from '../../core/packages/store/packages';

export interface DeliverOptions extends PackageOptions {
  /** Files or folders to leave out. */
  exclude?: readonly string[];
  /** For files that were avoided at the claim and have changed since. */
  dirty?: DirtyAnswer;
  /** Unattributed files that the owner declares part of the task. */
  include?: readonly string[];
}

export interface Delivered {
  delivery: DeliveryPackage;
  /** The folder that holds the package. */
  dir: string;
  claim: Claim;
}

/** Runs the claim's checks on its edits and writes the package, which says so when a check failed. */
export async function deliver(asked: Context, options: DeliverOptions = {}): Promise<Delivered> {
  const { snapshot } = asked;
  const { location } = snapshot;
  const held = claimHere(asked);
  await requireSafeState(location, held);
  const checks = agreedChecks(snapshot, held);
  const { claim, edits } = await classify(asked, held, options);
  const context = { snapshot, caller: { ...asked.caller, claim } };

  const { changes, sharedWrites, excluded } = await splitEdits(context, claim, edits, options.exclude);
  const { base, head } = edits;
  const { tree, partial } = await treeOfEdits(snapshot, claim, edits, changes);
  const more = async (): Promise<Partial<DeliveryPackage>> => {
    const carried = [...changes, ...sharedWrites].map((change) => change.path);
    const leftOut = await leftOutOfPackage(snapshot, claim, edits, tree, [...carried, ...excluded]);
    return {
      conflicts: edits.conflicts,
      drift: (await readDrift(snapshot, claim)).map(({ path: file, before, after }) => ({ path: file, before, after })),
      unattributed: edits.unattributed.map(({ path: file, change }) => ({ path: file, change })),
      ...(excluded.length > 0 && { excluded }),
      ...(leftOut.length > 0 && { leftOut }),
      sharedWrites,
      ...historyOf(claim, (text) => redact(location, text)),
    };
  };
  const { task, owner, id, terms, contractFile, target = null } = claim;
  const plan: PackagePlan = {
    ...{ task, owner, claim: id, terms, contractFile, target, base, tree, head, checks, more },
    paths: changes.map((change) => change.path),
    present: [...edits.others.map((change) => change.path), ...partial, ...excluded],
    verdictOf: (diff) => verdictOf(context, diff),
  };
  const { delivery, dir, sha256 } = await assemblePackage(snapshot, plan, options);
  const failed = anyFailed(delivery.verification);
  const event = { type: 'delivered', package: delivery.id, sha256, tree, failed, summary: delivery.summary } as const;
  return { delivery, dir, claim: await recordOn(context, claim, event) };
}

/** In a shared tree, a file outside the task's paths comes with its sessions' lines alone. Those are `partial`. */
export async function treeOfEdits(
  { ownership }: Snapshot,
  claim: Claim,
  { location, base, head, inTaskWorktree }: ClaimEdits,
  changes: readonly Change[],
): Promise<{ tree: string; partial: string[] }> {
  const tree = await treeWith(location, base, head, changes);
  const outside = changes.filter((change) => change.dirty && ownership.holderOf(change.path).task !== claim.task);
  const entries =
    inTaskWorktree && !claim.hasNeighbours
      ? []
      : await ownLinesOf(
          location,
          claim,
          outside.map((change) => change.path),
          head,
        );
  return {
    tree: entries.length > 0 ? await withEntries(location, tree, entries) : tree,
    partial: entries.map((entry) => entry.path),
  };
}

/** Takes the owner's answers about doubtful files, and gives the edits with none left in doubt. */
async function classify(
  context: Context,
  held: Claim,
  { include = [], dirty }: DeliverOptions,
): Promise<{ claim: Claim; edits: ClaimEdits }> {
  const { snapshot, caller } = context;
  const { location } = snapshot;
  if (include.length > 0) noteEdits({ snapshot, caller: { ...caller, claim: held } }, include, { declared: true });
  const edits = await readEdits(snapshot, held);
  const dirtyFiles = edits.unclassified.map((change) => change.path);
  if (dirtyFiles.length === 0) return { claim: held, edits };
  if (!dirty) {
    throw new RemitError(
      'refused',
      'dirty_files_unclassified',
      `Avoided at the claim, but changed since: ${some(dirtyFiles)}. Pass --dirty keep to deliver all of their changes, or --dirty avoid to leave them out.`,
      { dirtyFiles },
    );
  }
  const kept = keptOf(dirtyFiles, dirty);
  const avoided = dirtyFiles.filter((file) => !kept.includes(file));
  const claim = kept.length > 0 ? await recordOn(context, held, { type: 'classified', kept }) : held;
  const others = readBaseline(location, claim.id).filter((file) => !dirtyFiles.includes(file.path));
  writeBaseline(location, claim.id, [...others, ...(await hashFiles(location.root, avoided))]);
  return { claim, edits: await readEdits(snapshot, claim) };
}

/** A declared shared write on a task's branch becomes a proposal. The done record is never an artifact. */
export async function splitEdits(
  { snapshot, caller }: Context,
  claim: Claim,
  { own, base, head, location }: ClaimEdits,
  exclude: readonly string[] = [],
): Promise<{ changes: Change[]; sharedWrites: Proposal[]; excluded: string[] }> {
  const isExcluded = exclude.length > 0 ? isIn(exclude) : () => false;
  const changes: Change[] = [];
  const proposals = proposalsOf({ snapshot }, claim);
  const sharedWrites = proposals.filter((proposal) => !isExcluded(proposal.path));
  for (const change of own.filter(({ path: file }) => file !== doneRecordPath(claim.task) && !isExcluded(file))) {
    const file = change.path;
    if (!judgeWritten(file, { ...caller, claim }, snapshot).staysOnBranch) changes.push(change);
    else {
      const [before, after] = [await fileAt(location, base, file), readBytes(path.join(location.root, file))];
      sharedWrites.push(contentProposal(file, before, after, await changeOfMode(location, base, head, change)));
    }
  }
  return {
    changes,
    sharedWrites,
    excluded: [...new Set([...own, ...proposals].map((file) => file.path))].filter(isExcluded),
  };
}

/** A rename writes both of its names. */
function verdictOf({ snapshot, caller }: Context, diff: FileDiff): Pick<Artifact, 'verdict' | 'allowed'> {
  const [current, former] = [diff.path, diff.from ?? diff.path].map((file) => judgeWritten(file, caller, snapshot));
  const judgement = current?.verdict === 'ok' ? former : current;
  return { verdict: judgement?.verdict ?? 'ok', allowed: judgement?.allowed === true };
}
