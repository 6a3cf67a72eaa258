// What a worktree holds that no commit and no list of changes shows.
import fs from 'node:fs';
import path from 'node:path';
import { listFolder } from '../../../base/files/files';
import { gitFields } from '../../../base/git/run';
import type { TaskWorktree } from './taskWorktrees';

export interface Leftovers {
  /** Nested repositories, submodules, and files of which a version is in the index alone. */
  hidden: string[];
  /** Ignored files and folders, other than those that `setup` made and nothing has touched since. */
  ignored: string[];
}

export async function readLeftovers({ location, setup }: TaskWorktree): Promise<Leftovers> {
  const args = ['status', '--porcelain', '-z', '-uall', '--ignored=matching', '--no-renames'];
  const entries = await gitFields(location, args);
  const matching = (pattern: RegExp) => entries.filter((entry) => pattern.test(entry)).map((entry) => entry.slice(3));
  return {
    hidden: [...matching(/^(\?\? .*\/$|[AMT][DMT] )/s), ...listFolder(path.join(location.gitDir, 'modules'))],
    ignored: matching(/^!!/).filter((file) => changedAfter(path.resolve(location.root, file), setup?.endedAt ?? 0)),
  };
}

function changedAfter(file: string, time: number): boolean {
  const stats = fs.lstatSync(file);
  if (stats.ctimeMs > time) return true;
  return stats.isDirectory() && listFolder(file).some((name) => changedAfter(path.join(file, name), time));
}
