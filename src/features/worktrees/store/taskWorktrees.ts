// The worktrees that Remit makes for tasks. It removes no others.
import fs from 'node:fs';
import path from 'node:path';
import { errorCode, RemitError } from '../../../base/errors';
import { bestEffort, listFolder, readStored, replaceFile, statOf, storedText } from '../../../base/files/files';
import { currentBranch, deleteBranch, moveRef, refOf } from '../../../base/git/branches';
import { addWorktree, peekAtCheckout, removeWorktree } from '../../../base/git/checkouts';
import { resolveCommit } from '../../../base/git/history';
import { ensureStateDir, locate, type Location, realPath } from '../../../base/git/location';
import { worktreesOf } from '../../../base/git/worktrees';
import type { FileHash } from '../../../base/paths/change';
import { slug } from '../../../base/text/slug';

export interface TaskWorktree {
  location: Location;
  task: string;
  branch: string;
  target?: string;
  /** When `setup` ended, and what it left that git does not ignore. Running it again brings all that back. */
  setup?: { endedAt: number; outputs: FileHash[] };
}

interface NewWorktree {
  task: string;
  target?: string;
  commit: string;
  /** By default it goes into `<repository>.worktrees`, beside the repository. */
  folder?: string;
  /** A branch that no worktree has checked out, in place of a new one. */
  existing?: string;
}

export const isTaskBranch = (branch: string): boolean => /^remit(-tasks)?\//.test(branch);

/** Makes a branch and a worktree under names that are free. When git fails, neither is left. */
export async function addTaskWorktree(
  from: Location,
  { task, target, commit, folder, existing }: NewWorktree,
): Promise<TaskWorktree> {
  if (folder !== undefined && statOf(folder) && (!statOf(folder)?.isDirectory() || listFolder(folder).length > 0))
    throw new RemitError('input', 'folder_in_use', `${folder} exists already. Name a new or empty folder.`);
  ensureStateDir(from);
  const { root, branch } = await reserveNames(from, { task, commit, folder, existing });
  const location = await addWorktree(from, root, branch).catch(async (error: unknown) => {
    await dropNames(from, root, existing === undefined ? branch : undefined);
    throw error;
  });
  const worktree = { location, task, branch, target };
  noteTaskWorktree(worktree);
  return worktree;
}

const noteFile = (localDir: string) => path.join(localDir, 'task.json');

export function noteTaskWorktree({ location, ...note }: TaskWorktree): void {
  replaceFile(noteFile(location.localDir), storedText(note));
}

export function taskWorktreesOf(from: Location): TaskWorktree[] {
  return [...worktreesOf(from)].flatMap(({ root, localDir, present }) => {
    const note = readStored(noteFile(localDir)) as Omit<TaskWorktree, 'location'> | undefined;
    return note && present ? { ...note, location: locate(root, from.trusted) } : [];
  });
}

/** Deletes the folder, whatever it holds, and the task's branch if that is what it had checked out. */
export async function removeTaskWorktree(
  from: Location,
  { location, branch }: TaskWorktree,
  keepsBranch = false,
): Promise<void> {
  const onBranch = !keepsBranch && (await currentBranch(location)) === branch;
  await removeWorktree(from, location.root);
  await dropNames(from, location.root, onBranch ? branch : undefined);
}

const HOME_SUFFIX = '.worktrees';

/** Creating a branch and making a folder each succeed for only one process, so claims may race here. */
async function reserveNames(from: Location, { task, commit, folder, existing }: NewWorktree) {
  const home = (peekAtCheckout(from, undefined) ?? from.root) + HOME_SUFFIX;
  // Git cannot have a branch and a folder of branches under one name.
  const prefix = (await resolveCommit(from, refOf('remit'))) ? 'remit-tasks' : 'remit';
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? slug(task) : `${slug(task)}-${attempt}`;
    const [root, branch] = [realPath(folder ?? path.join(home, name)), `${prefix}/${name}`];
    if (folder === undefined && !makeFolder(root)) continue;
    if (existing !== undefined) return { root, branch: existing };
    let isOurs = false;
    try {
      isOurs = await moveRef(from, { ref: refOf(branch), to: commit }, 'remit: start a task');
    } finally {
      if (!isOurs && folder === undefined) await dropNames(from, root);
    }
    if (isOurs) return { root, branch };
  }
}

function makeFolder(folder: string): boolean {
  try {
    return fs.mkdirSync(folder, { recursive: true }) !== undefined;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

async function dropNames(from: Location, root: string, branch?: string): Promise<void> {
  if (branch !== undefined) await deleteBranch(from, branch);
  const home = path.dirname(root);
  for (const folder of home.endsWith(HOME_SUFFIX) ? [root, home] : []) bestEffort(() => fs.rmdirSync(folder));
}
