import { RemitError } from '../../base/errors';
import { hashFiles } from '../../base/files/hashes';
import { findBranch } from '../../base/git/branches';
import { mergeBase, resolveCommit } from '../../base/git/history';
import { copyIncluded, includedFiles } from '../../base/git/included';
import { changesSince, readStatus, treeWith } from '../../base/git/status';
import { some } from '../../base/text/text';
import { type Context, hasLostWorktree } from '../../core/context';
import { INTEGRATION_FILE } from '../../core/contracts/rules/types';
import { alreadyClaimed, isClaimable } from '../../core/ownership/rules/preflight';
import type { Progress } from '../../core/packages/rules/contents';
import type { Verification } from '../../core/packages/rules/format';
import { contractOf, type Location, readSnapshot, type Snapshot } from '../../core/snapshot';
import {
  type ClaimOptions,
  type ClaimOutcome,
  claimTask,
  keptOf,
  leaveOut,
  newlyCovered,
  targetAfter,
  upToDate,
} from '../claims/claim';
import { moveContractToClaim } from '../claims/contractPlace';
import { copyFiles } from '../claims/move';
import { preflightTask } from '../claims/preflight';
import { ignoreCopiedRules } from '../claims/store/contractCopies';
import { runCheck } from '../delivery/store/checks';
import { claimNext } from '../plan/plan';
import { carryWork } from './store/carry';
import {
  addTaskWorktree,
  noteTaskWorktree,
  removeTaskWorktree,
  type TaskWorktree,
  taskWorktreesOf,
} from './store/taskWorktrees';

export interface WorktreeOptions extends Progress {
  /** The new worktree's folder. */
  path?: string;
}

export interface Started extends ClaimOutcome {
  /** `setup` is null when none is configured. The claim stands even when it failed. */
  worktree?: { path: string; branch: string; setup: Verification | null };
}

/** Claims a task from a new branch and worktree at the tip of its target. A refusal leaves nothing behind. */
export async function claimInWorktree(
  context: Context,
  task: string,
  options: ClaimOptions & WorktreeOptions = {},
): Promise<Started> {
  return withSetup(context.snapshot, await claimWithoutSetup(context, task, options), options);
}

/** The setup runs after the caller's turn, so that a slow one keeps nobody else from their next task. */
export async function claimNextInWorktree(
  context: Context,
  options: ClaimOptions & WorktreeOptions,
): Promise<Started & { task: string }> {
  return withSetup(context.snapshot, await claimNext(context, options, claimWithoutSetup), options);
}

async function claimWithoutSetup(
  asked: Context,
  task: string,
  options: ClaimOptions & WorktreeOptions,
): Promise<Started> {
  const context = await upToDate(asked);
  const { snapshot } = context;
  const { location } = snapshot;
  const holder = snapshot.claims.find((claim) => claim.task === task);
  const forecast =
    holder && !options.takeOver
      ? alreadyClaimed(holder, snapshot.worktree, hasLostWorktree(snapshot, holder))
      : preflightTask(snapshot, task);
  const contract = contractOf(snapshot, task);
  if (!isClaimable(forecast) || !contract) return forecast;

  const target = await targetAfter(snapshot, holder);
  const commit = await startOf(location, target);
  const status = await readStatus(location);
  const dirtyFiles = newlyCovered(snapshot, status, contract.terms);
  const kept = keptOf(dirtyFiles, options.dirty);
  const left = dirtyFiles.filter((file) => !kept.includes(file));

  // A worktree that is merely behind the target must not put its older rules in place of the newer.
  const fork = (await mergeBase(location, commit, status.head)) ?? commit;
  const changed = new Set((await changesSince(location, fork, status)).map((change) => change.path));
  const rules = [contract.file, INTEGRATION_FILE].filter((file) => changed.has(file) || snapshot.isIgnored(file));

  return inNewWorktree(context, { task, target, commit, folder: options.path }, async (worktree) => {
    if (kept.length > 0) {
      const changes = status.dirty.filter((change) => kept.includes(change.path));
      await carryWork(
        worktree.location,
        commit,
        status.head,
        await treeWith(location, status.head, status.head, changes),
      );
    }
    copyFiles(location, worktree.location, rules);
    if (rules.includes(INTEGRATION_FILE)) await ignoreCopiedRules(worktree.location);
    const there = { ...context, snapshot: await readSnapshot(worktree.location) };
    const outcome = await claimTask(there, task, { ...options, dirty: 'keep' });
    if (!outcome.claim) return outcome;
    await moveContractToClaim(snapshot, outcome.claim);

    const notes = left.length > 0 ? [`Uncommitted changes in its paths stay in ${location.root}: ${some(left)}.`] : [];
    return {
      ...outcome,
      messages: [...outcome.messages, ...notes],
      worktree: { path: worktree.location.root, branch: worktree.branch, setup: null },
    };
  });
}

export async function withSetup<Outcome extends Started>(
  snapshot: Snapshot,
  outcome: Outcome,
  progress: Progress,
): Promise<Outcome> {
  const { claim } = outcome;
  const worktree =
    claim && taskWorktreesOf(snapshot.location).find(({ location }) => location.root === outcome.worktree?.path);
  if (!worktree) return outcome;
  const { setup, outputs } = await runSetup(snapshot, worktree, progress);
  const strays = outputs.filter((file) => !snapshot.ownership.covers(claim.terms.exclusivePaths, file.path));
  leaveOut(worktree.location, claim.id, strays);
  return { ...outcome, worktree: { ...outcome.worktree, setup } };
}

/** The uncommitted files in a task's paths here. Those that are kept are copied to its new worktree. */
export async function dirtyFilesOf(snapshot: Snapshot, task: string): Promise<string[]> {
  const terms = contractOf(snapshot, task)?.terms;
  if (!terms || snapshot.location.kind === 'plain') return [];
  return newlyCovered(snapshot, await readStatus(snapshot.location), terms);
}

/** Makes a task worktree for `use`, and removes it again unless it holds a claim afterwards. */
export async function inNewWorktree<T>(
  { snapshot: { location } }: Context,
  request: Parameters<typeof addTaskWorktree>[1],
  use: (worktree: TaskWorktree) => Promise<T>,
): Promise<T> {
  const worktree = await addTaskWorktree(location, request);
  try {
    return await use(worktree);
  } finally {
    if (!(await readSnapshot(worktree.location)).worktreeClaim)
      await removeTaskWorktree(location, worktree, request.existing !== undefined);
  }
}

/** Brings the included files, runs the `setup` of the worktree that asked, and gives the unignored files that it wrote. */
export async function runSetup(
  { integration, location: asking }: Snapshot,
  worktree: TaskWorktree,
  progress: Progress,
) {
  const { location } = worktree;
  const included = await includedFiles(asking, location);
  copyIncluded(included, location);
  // A file's time has fractions of a millisecond.
  noteTaskWorktree({ ...worktree, setup: { endedAt: Date.now() + 1, outputs: [] } });
  if (!integration.setup) return { setup: null, outputs: [] };
  const dirtyFiles = async () => (await readStatus(location)).dirty.map((change) => change.path);
  const before = new Set(await dirtyFiles());
  const check = { name: 'setup', command: integration.setup };
  progress.onStart?.(check);
  const { signal, onOutput } = progress;
  const setup = await runCheck(location, check, {
    signal,
    onOutput,
    timeoutMs: integration.checkTimeoutMinutes * 60_000,
  });
  const outputs = await hashFiles(
    location.root,
    (await dirtyFiles()).filter((file) => !before.has(file)),
  );
  noteTaskWorktree({ ...worktree, setup: { endedAt: Date.now(), outputs } });
  return { setup, outputs };
}

export async function startOf(location: Location, target: string | undefined): Promise<string> {
  const revision = target === undefined ? 'HEAD' : (await findBranch(location, target)).ref;
  const commit = location.kind === 'plain' ? undefined : await resolveCommit(location, revision);
  if (commit !== undefined) return commit;
  throw new RemitError(
    'input',
    'worktree_needs_commit',
    location.kind === 'plain'
      ? 'A worktree needs a git repository, and this folder is none. Claim the task here, or run "git init" and commit.'
      : `A task's worktree starts from ${target ?? 'HEAD'}, which has no commit in this clone. Commit or check it out first.`,
  );
}
