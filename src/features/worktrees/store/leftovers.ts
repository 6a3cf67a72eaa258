// What a worktree holds that no commit and no list of changes shows.
import fs from 'node:fs';
import path from 'node:path';
import { listFolder } from '../../../base/files/files';
import { leftoversIn } from '../../../base/git/unlisted';
import type { TaskWorktree } from './taskWorktrees';

export interface Leftovers {
  /** Nested repositories, submodules, edits that git was told to overlook, and versions that only the index has. */
  hidden: string[];
  /** Ignored files and folders, other than those that were copied in or that `setup` made, and that nothing has touched since. */
  ignored: string[];
}

export async function readLeftovers({ location, setup }: TaskWorktree): Promise<Leftovers> {
  const { hidden, ignored } = await leftoversIn(location);
  const isTouched = (file: string) => changedAfter(path.resolve(location.root, file), setup?.endedAt ?? 0);
  return { hidden, ignored: ignored.filter(isTouched) };
}

function changedAfter(file: string, time: number): boolean {
  const stats = fs.lstatSync(file);
  if (stats.ctimeMs > time) return true;
  return stats.isDirectory() && listFolder(file).some((name) => changedAfter(path.join(file, name), time));
}
