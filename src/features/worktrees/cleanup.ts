import path from 'node:path';
import { isRemitError, RemitError, toRemitError } from '../../base/errors';
import { readBytes } from '../../base/files/files';
import { hashFile } from '../../base/files/hashes';
import { findBranch } from '../../base/git/branches';
import { peekAtCheckout } from '../../base/git/checkouts';
import { mergeBase, resolveCommit } from '../../base/git/history';
import { readWorktreeId } from '../../base/git/location';
import { lackedBy } from '../../base/git/merges';
import { readStatus, treeWith } from '../../base/git/status';
import { diffTrees, emptyTree } from '../../base/git/trees';
import type { FileHash } from '../../base/paths/change';
import { some } from '../../base/text/text';
import type { Context } from '../../core/context';
import { readLog } from '../../core/ledger/log';
import type { DeliveryPackage } from '../../core/packages/rules/format';
import { readHandoff } from '../../core/packages/store/handoffs';
import { readPackage } from '../../core/packages/store/packages';
import { catchUpIfOnline } from '../../core/remote/sync';
import type { Snapshot } from '../../core/snapshot';
import { afterSettling } from '../claims/claim';
import { doneOnBranch } from '../claims/endClaims';
import { readLeftovers } from './store/leftovers';
import { removeTaskWorktree, type TaskWorktree, taskWorktreesOf } from './store/taskWorktrees';

export interface CleanupOptions {
  /** Only the worktrees of these tasks. */
  tasks?: readonly string[];
  /** Only the worktrees in these folders. */
  folders?: readonly string[];
  dryRun?: boolean;
  /** The ignored files and folders that may go, as absolute paths; true for all. */
  deleteIgnored?: true | readonly string[];
}

interface Obstacle {
  reason: 'claimed' | 'current_worktree' | 'not_integrated' | 'ignored_files' | 'failed';
  message: string;
  files: string[];
}

export interface Cleaned {
  task: string;
  path: string;
  branch: string;
  /** Why it stays; null when it is removed, or would be. */
  kept: Obstacle | null;
}

/** Removes the task worktrees, with their branches, that hold nothing which their target lacks. */
export async function cleanUpWorktrees(asked: Context, options: CleanupOptions = {}): Promise<Cleaned[]> {
  const { snapshot } = await afterSettling(await catchUpIfOnline(asked));
  const { tasks = [], folders } = options;
  const worktrees = taskWorktreesOf(snapshot.location).filter(
    ({ task, location }) => (tasks.length === 0 || tasks.includes(task)) && (folders?.includes(location.root) ?? true),
  );
  const unknown = tasks.filter((task) => !worktrees.some((worktree) => worktree.task === task));
  if (unknown.length > 0) {
    throw new RemitError(
      'input',
      'no_task_worktree',
      `Remit has made no worktree for ${some(unknown)}. "remit cleanup --dry-run" lists those it has made.`,
    );
  }
  const results: Cleaned[] = [];
  for (const worktree of worktrees) {
    let kept: Obstacle | null;
    try {
      kept = await obstacleTo(snapshot, worktree, options);
      if (!kept && !options.dryRun) await removeTaskWorktree(snapshot.location, worktree);
    } catch (error) {
      kept = { reason: 'failed', message: toRemitError(error).message, files: [] };
    }
    results.push({ task: worktree.task, path: worktree.location.root, branch: worktree.branch, kept });
  }
  return results;
}

async function obstacleTo(
  snapshot: Snapshot,
  worktree: TaskWorktree,
  { deleteIgnored = [] }: CleanupOptions,
): Promise<Obstacle | null> {
  const { root, localDir } = worktree.location;
  const claim = snapshot.claims.find((candidate) => candidate.worktree === readWorktreeId(localDir));
  if (claim) return { reason: 'claimed', message: `${claim.owner} holds ${claim.task} there.`, files: [] };
  if (root === snapshot.location.root)
    return { reason: 'current_worktree', message: 'You are in it. Clean up from another worktree.', files: [] };

  const { hidden, ignored } = await readLeftovers(worktree);
  const work = [...new Set([...(await unintegratedFiles(snapshot, worktree)), ...hidden])];
  if (work.length > 0) {
    const message = `It holds work that ${worktree.target ?? 'the main worktree'} lacks: ${some(work)}.`;
    return { reason: 'not_integrated', message, files: work };
  }
  const files = ignored.filter((file) => deleteIgnored !== true && !deleteIgnored.includes(path.join(root, file)));
  return files.length > 0
    ? { reason: 'ignored_files', message: `It holds ignored files: ${some(files)}.`, files }
    : null;
}

/** The files, committed or not, whose change neither the target nor an integrated package has. */
async function unintegratedFiles(snapshot: Snapshot, worktree: TaskWorktree): Promise<string[]> {
  const { location, target, setup } = worktree;
  const { head, dirty } = await readStatus(location);
  const tree = await treeWith(location, head, head, dirty);
  const targetRef = target === undefined ? 'main-worktree/HEAD' : (await findBranch(location, target)).ref;
  const tip = (await resolveCommit(location, targetRef)) ?? (await emptyTree(location));
  const fork = (await mergeBase(location, head, tip)) ?? (await emptyTree(location));
  const lacking = await lackedBy(location, tip, fork, tree);
  // A conflict that names no file cannot be judged file by file.
  if (lacking.includes('.')) return lacking;

  // The gate merges and rebuilds, so what landed need not look like what was delivered.
  const delivery = await integratedPackage(snapshot, worktree);
  const passedOn = delivery ? await handedOver(snapshot, worktree) : [];
  const later = delivery && new Set((await diffTrees(location, delivery.tree, tree)).map((change) => change.path));
  const home = peekAtCheckout(location, undefined) ?? snapshot.location.root;
  const files: string[] = [];
  for (const file of lacking) {
    const absolute = path.join(location.root, file);
    const hash = await hashFile(absolute);
    const isKept =
      later?.has(file) === false ||
      (delivery && wasProposed(delivery, file, readBytes(absolute))) ||
      [...passedOn, ...(setup?.outputs ?? [])].some((known) => known.path === file && known.sha256 === hash) ||
      (isRuleFile(snapshot, file) && hash === (await hashFile(path.join(home, file))));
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

/** The package that the gate landed, once the target has a commit with it. */
async function integratedPackage(
  snapshot: Snapshot,
  { task, target, location }: TaskWorktree,
): Promise<DeliveryPackage | undefined> {
  if (target === undefined || !(await doneOnBranch(location, target))(task)) return undefined;
  const log = readLog(snapshot, Infinity, task);
  const landed = log.findLast((event) => event.type === 'integrated')?.package;
  const delivered = log.filter((event) => event.type === 'delivered').find((event) => event.package === landed);
  return delivered && readPackage(location, delivered).catch(asAbsent);
}

/** The files that went on to another owner. What became of them there is what was integrated. */
async function handedOver(snapshot: Snapshot, { task, location }: TaskWorktree): Promise<FileHash[]> {
  const log = readLog(snapshot, Infinity, task);
  const accepted = new Set(log.filter((event) => event.type === 'handoff_accepted').map(({ handoff }) => handoff));
  const offers = log.filter((event) => event.type === 'handoff_offered').filter(({ handoff }) => accepted.has(handoff));
  const handoffs = await Promise.all(offers.map((offer) => readHandoff(location, offer).catch(asAbsent)));
  return handoffs.flatMap((handoff) => handoff?.artifacts ?? []);
}

/** A package or an offer that is missing or altered vouches for no file. */
function asAbsent(error: unknown): undefined {
  if (isRemitError(error) && error.kind === 'refused') return undefined;
  throw error;
}
