// What a task's worktree holds, on disk or in commits, that nothing else does.
import path from 'node:path';
import { isRemitError } from '../../base/errors';
import { readBytes, statOf } from '../../base/files/files';
import { hashFile } from '../../base/files/hashes';
import { findBranch } from '../../base/git/branches';
import { peekAtCheckout } from '../../base/git/checkouts';
import { isAncestor, mergeBase, pathsInOwnCommits, resolveCommit } from '../../base/git/history';
import { lackedBy } from '../../base/git/merges';
import { neverHeld } from '../../base/git/squashed';
import { readStatus, treeWith } from '../../base/git/status';
import { changedPaths, emptyTree } from '../../base/git/trees';
import type { FileHash } from '../../base/paths/change';
import { newContractFile } from '../../core/contracts/rules/done';
import { readLog } from '../../core/ledger/log';
import type { DeliveryPackage } from '../../core/packages/rules/format';
import { acceptedHandoffs } from '../../core/packages/store/handoffs';
import { readPackage } from '../../core/packages/store/packages';
import type { Snapshot } from '../../core/snapshot';
import { doneOnBranch } from '../claims/endClaims';
import type { TaskWorktree } from './store/taskWorktrees';

/** The files whose change neither the target nor an integrated package has. */
export async function unintegratedFiles(snapshot: Snapshot, worktree: TaskWorktree): Promise<string[]> {
  const { location, target, task } = worktree;
  const { head, branch, dirty } = await readStatus(location);
  const targetRef = target === undefined ? 'main-worktree/HEAD' : (await findBranch(location, target)).ref;
  const tip = (await resolveCommit(location, targetRef)) ?? (await emptyTree(location));
  const fork = (await mergeBase(location, head, tip)) ?? (await emptyTree(location));
  const tree = await treeWith(location, head, head, dirty);
  const lacking = await neverHeld(location, tip, fork, tree);
  // A conflict that names no file cannot be judged file by file.
  if (lacking.includes('.')) return lacking;

  const isDone = target !== undefined && (await doneOnBranch(location, target))(task, snapshot.rules.plans.get(task));
  const delivery = isDone ? await integratedPackage(snapshot, worktree) : undefined;
  const onDisk = await notKeptElsewhere(snapshot, worktree, delivery, tree, lacking);

  // The branch goes with the worktree, and its commits may hold what the disk no longer does.
  const committed = await pathsInOwnCommits(location, branch);
  if (committed.length === 0) return onDisk;
  const differing = async (from: string, to: string) => new Set(await changedPaths(location, from, to));
  const [atTip, overwritten] = await Promise.all([differing(fork, head), differing(head, tree)]);
  const lackedAtTip = new Set(overwritten.size > 0 ? await lackedBy(location, tip, fork, head) : []);
  // The steps towards an integrated task are let go, as after any squash.
  const wasDelivered = async (file: string) =>
    delivery !== undefined &&
    ((await isAncestor(location, head, delivery.head)) || !(await differing(delivery.tree, head)).has(file));
  const inCommits: string[] = [];
  for (const file of committed) {
    const isLost = atTip.has(file) ? overwritten.has(file) && lackedAtTip.has(file) : !isDone;
    if (isLost && !(await wasDelivered(file))) inCommits.push(file);
  }
  return [...new Set([...onDisk, ...inCommits])];
}

/** The gate merges and rebuilds, so what landed need not look like what was delivered. */
async function notKeptElsewhere(
  snapshot: Snapshot,
  worktree: TaskWorktree,
  delivery: DeliveryPackage | undefined,
  tree: string,
  lacking: readonly string[],
): Promise<string[]> {
  const { location, setup } = worktree;
  const passedOn = delivery ? await handedOver(snapshot, worktree) : [];
  const later = delivery && new Set(await changedPaths(location, delivery.tree, tree));
  const home = peekAtCheckout(location, undefined) ?? snapshot.location.root;
  const files: string[] = [];
  for (const file of lacking) {
    const absolute = path.join(location.root, file);
    const hash = await hashFile(absolute);
    const isKept =
      later?.has(file) === false ||
      (delivery && wasProposed(delivery, file, readBytes(absolute))) ||
      [...passedOn, ...(setup?.outputs ?? [])].some((known) => known.path === file && known.sha256 === hash) ||
      (isRuleFile(snapshot, file) && hash === (await hashFile(path.join(home, file)))) ||
      (file === newContractFile(worktree.task) && snapshot.isDone(worktree.task) && !statOf(path.join(home, file)));
    if (!isKept) files.push(file);
  }
  return files;
}

const isRuleFile = ({ ownership }: Snapshot, file: string) =>
  file.startsWith('.remit/') || ownership.isContractFile(file);

function wasProposed({ sharedWrites }: DeliveryPackage, file: string, content: Buffer | undefined): boolean {
  return sharedWrites.some(
    (write) =>
      write.path === file && 'content' in write && write.content === (content?.toString(write.encoding) ?? null),
  );
}

/** The package that the gate landed. */
async function integratedPackage(
  snapshot: Snapshot,
  { task, location }: TaskWorktree,
): Promise<DeliveryPackage | undefined> {
  const log = readLog(snapshot, Infinity, task);
  const landed = log.findLast((event) => event.type === 'integrated')?.package;
  const delivered = log.filter((event) => event.type === 'delivered').find((event) => event.package === landed);
  return delivered && readPackage(location, delivered).catch(asAbsent);
}

/** The files that went on to another owner. What became of them there is what was integrated. */
async function handedOver(snapshot: Snapshot, { task, location }: TaskWorktree): Promise<FileHash[]> {
  const handoffs = await acceptedHandoffs(location, readLog(snapshot, Infinity, task));
  return handoffs.flatMap(({ artifacts }) => artifacts);
}

/** A package that is missing or altered vouches for no file. */
function asAbsent(error: unknown): undefined {
  if (isRemitError(error) && error.kind === 'refused') return undefined;
  throw error;
}
