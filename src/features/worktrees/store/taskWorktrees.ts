// The worktrees that Remit makes for tasks. It removes no others.
import fs from 'node:fs';
import path from 'node:path';
import { errorCode, RemitError } from '../../../base/errors';
import { bestEffort, listFolder, readStored, replaceFile, statOf, storedText } from '../../../base/files/files';
import { locate, type Location, realPath } from '../../../base/git/location';
import { git, gitFailure, resolveCommit, runGit } from '../../../base/git/run';
import { checkoutOf, worktreesOf } from '../../../base/git/worktrees';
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
}

/** Makes a branch and a worktree under names that are free. When git fails, neither is left. */
export async function addTaskWorktree(
  from: Location,
  { task, target, commit, folder }: NewWorktree,
): Promise<TaskWorktree> {
  if (folder !== undefined && statOf(folder) && (!statOf(folder)?.isDirectory() || listFolder(folder).length > 0))
    throw new RemitError('input', 'folder_in_use', `${folder} exists already. Name a new or empty folder.`);
  const { root, branch } = await reserveNames(from, task, commit, folder);
  const args = ['worktree', 'add', '--quiet', root, branch];
  const result = await runGit(from, args);
  if (result.code !== 0) {
    // A failing post-checkout hook leaves a whole worktree behind.
    await runGit(from, ['worktree', 'remove', '--force', root]);
    await dropNames(from, root, branch);
    throw gitFailure(from, args, result);
  }
  const worktree = { location: locate(root, from.trusted), task, branch, target };
  noteTaskWorktree(worktree);
  return worktree;
}

const noteFile = (localDir: string) => path.join(localDir, 'task.json');

export function noteTaskWorktree({ location, ...note }: TaskWorktree): void {
  replaceFile(noteFile(location.localDir), storedText(note));
}

export function taskWorktreesOf(from: Location): TaskWorktree[] {
  return [...worktreesOf(from)].flatMap(({ root, gitDir, present }) => {
    const note = readStored(noteFile(path.join(gitDir, 'remit'))) as Omit<TaskWorktree, 'location'> | undefined;
    return note && present ? { ...note, location: locate(root, from.trusted) } : [];
  });
}

/** Deletes the folder, whatever it holds, and the task's branch if that is what it had checked out. */
export async function removeTaskWorktree(from: Location, { location, branch }: TaskWorktree): Promise<void> {
  const onBranch = checkoutOf(from, branch)?.gitDir === location.gitDir;
  await git(from, ['worktree', 'remove', '--force', location.root]);
  await dropNames(from, location.root, onBranch ? branch : undefined);
}

const HOME_SUFFIX = '.worktrees';

/** Creating a branch and making a folder each succeed for only one process, so claims may race here. */
async function reserveNames(from: Location, task: string, commit: string, folder: string | undefined) {
  const home = (checkoutOf(from, undefined) ?? from).root + HOME_SUFFIX;
  for (let attempt = 1; ; attempt++) {
    const name = attempt === 1 ? slug(task) : `${slug(task)}-${attempt}`;
    const [root, branch] = [realPath(folder ?? path.join(home, name)), `remit/${name}`];
    if (folder === undefined && !makeFolder(root)) continue;
    const args = ['update-ref', '-m', 'remit: start a task', `refs/heads/${branch}`, commit, ''];
    const result = await runGit(from, args);
    if (result.code === 0) return { root, branch };
    if (folder === undefined) await dropNames(from, root);
    if (!(await resolveCommit(from, `refs/heads/${branch}`))) throw gitFailure(from, args, result);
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
  if (branch !== undefined) await git(from, ['branch', '--quiet', '-D', branch]);
  const home = path.dirname(root);
  for (const folder of home.endsWith(HOME_SUFFIX) ? [root, home] : []) bestEffort(() => fs.rmdirSync(folder));
}
