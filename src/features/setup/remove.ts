// Takes all of Remit out of a repository. Working files, branches and commits are never touched.
import fs from 'node:fs';
import path from 'node:path';
import { AGENTS, INSTALLABLE } from '../../agents/list';
import { locate, type Location, readCloneId } from '../../base/git/location';
import { REMOVED_REFS } from '../../base/git/removed';
import { parkedRoot } from '../../base/git/scratch';
import { readStatus } from '../../base/git/status';
import { deleteRemitRefs, remitRefs, remitSettings, unsetSettings } from '../../base/git/traces';
import { worktreesOf } from '../../base/git/worktrees';
import { count, some } from '../../base/text/text';
import type { Context } from '../../core/context';
import type { Snapshot } from '../../core/snapshot';
import { sessionsIn } from '../journal/choose';
import { overviewOfSessions } from '../journal/overview';
import { lastLosses } from '../journal/restore';
import { cleanUpWorktrees, hasTaskWorktrees } from '../worktrees/cleanup';
import { agentsWithUserHooks, applyPlan, type InstallPlan, nameOf, planUninstall, planUserUninstall } from './install';
import { shownPath } from './store/changes';
import { existsOrIsLink } from './store/files';

export interface RemovalOfAll {
  /** The hooks, which go in any case. */
  hooks: InstallPlan[];
  /** Everything else, in words. */
  records: string[];
  /** The work that would go with the records, in words. While there is any, they stay unless they are forced. */
  unfinished: string[];
  /** What stays whatever is asked, in sentences. */
  notes: string[];
}

/** It writes nothing. With `user`, the hooks in the user's own settings go too. */
export async function planRemovalOfAll(context: Context, { user = false } = {}): Promise<RemovalOfAll> {
  const { snapshot } = context;
  const { location } = snapshot;
  const hooks = [];
  for (const plan of hookPlans(location, user)) hooks.push(await plan());
  const [refs, settings] =
    location.kind === 'plain' ? [[], []] : await Promise.all([remitRefs(location), remitSettings(location)]);
  const worktrees = hasTaskWorktrees(snapshot) ? await cleanUpWorktrees(context, { dryRun: true }) : [];
  const usersOwn = user ? [] : agentsWithUserHooks(location);
  return {
    hooks: hooks.filter(({ changes }) => changes.length > 0),
    records: [
      ...foldersOf(location).map((folder) => `${shownPath(location, folder)}/`),
      ...(refs.length > 0 ? [`${count(refs.length, 'ref')} under refs/remit/`] : []),
      ...settings.map((key) => `git's setting ${key}`),
      ...worktrees.flatMap(({ path: folder, kept }) => (kept ? [] : `the finished worktree ${folder}`)),
    ],
    unfinished: await unfinishedWork(snapshot, refs),
    notes: [
      ...worktrees.flatMap(({ path: folder, kept }) => (kept ? `The worktree ${folder} stays. ${kept.message}` : [])),
      ...(snapshot.ledger.team ? ["The team's ledger stays on the remote, with any claim of this clone."] : []),
      ...(usersOwn.length > 0
        ? [
            `The hooks in your own settings stay, and start a new record when ${some(usersOwn.map(nameOf), 5)} next works here.`,
          ]
        : []),
    ],
  };
}

/** Gives whether the records went too. */
export async function removeAll(context: Context, { user = false, force = false } = {}): Promise<boolean> {
  const { location } = context.snapshot;
  const { unfinished } = await planRemovalOfAll(context, { user });
  // Each is planned after the last has gone, since two agents may share a file.
  for (const plan of hookPlans(location, user)) applyPlan(await plan());
  if (unfinished.length > 0 && !force) return false;

  if (location.kind !== 'plain') {
    if (hasTaskWorktrees(context.snapshot)) await cleanUpWorktrees(context);
    await deleteRemitRefs(location);
    await unsetSettings(location, await remitSettings(location));
  }
  for (const folder of foldersOf(location)) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  return true;
}

const hookPlans = (location: Location, user: boolean): (() => Promise<InstallPlan> | InstallPlan)[] => [
  ...INSTALLABLE.map((target) => () => planUninstall(location, target)),
  ...(user ? AGENTS : []).map((agent) => () => planUserUninstall(agent)),
];

function foldersOf(location: Location): string[] {
  const local =
    location.kind === 'plain' ? [] : [location.stateDir, ...[...worktreesOf(location)].map(({ localDir }) => localDir)];
  // The scratch tree comes first: only the state folder knows where it is.
  return [...new Set([parkedRoot(location) ?? [], path.join(location.root, '.remit'), local].flat())].filter(
    existsOrIsLink,
  );
}

async function unfinishedWork(snapshot: Snapshot, refs: readonly string[]): Promise<string[]> {
  const { location, claims } = snapshot;
  const { sessions } = await overviewOfSessions(snapshot);
  const lost = await restorableAnywhere(snapshot);
  const { dirty } = location.kind === 'plain' ? { dirty: [] } : await readStatus(location);
  const drafts =
    location.kind === 'plain'
      ? snapshot.planned.map(({ file }) => file)
      : dirty.flatMap((file) => (file.path.startsWith('.remit/tasks/') && file.change !== 'deleted' ? file.path : []));
  const agents = sessions.filter(({ agent }) => agent !== null).map(({ name }) => name);
  const kinds: [string, readonly string[]][] = [
    ['the claims on', claims.filter(({ clone }) => clone === readCloneId(location)).map(({ task }) => task)],
    ['the record of which uncommitted lines are by', agents],
    ['the only copy of undone or lost lines in', [...new Set(lost)]],
    ['the only copy of the work in removed worktrees:', refs.filter((ref) => ref.startsWith(REMOVED_REFS))],
    ['the uncommitted contracts', [...new Set(drafts)]],
  ];
  return kinds.flatMap(([words, names]) => (names.length > 0 ? `${words} ${some(names, 5)}` : []));
}

/** The files that `restore` could bring lines back to, in every worktree. */
async function restorableAnywhere(snapshot: Snapshot): Promise<string[]> {
  const paths: string[] = [];
  for (const { root, present } of worktreesOf(snapshot.location)) {
    const there = { ...snapshot, location: present ? locate(root) : snapshot.location };
    const losses =
      present && sessionsIn(there) ? await lastLosses({ snapshot: there, caller: { integrator: false } }) : [];
    paths.push(...losses.map((loss) => loss.path));
  }
  return paths;
}
