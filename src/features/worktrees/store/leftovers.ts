// What a worktree holds that no commit and no list of changes shows.
import fs from 'node:fs';
import path from 'node:path';
import { listFolder, readText, statOf } from '../../../base/files/files';
import { leftoversIn } from '../../../base/git/unlisted';
import { mainRootOf } from '../../../base/git/worktrees';
import { INTEGRATION_FILE, OUT_FOLDER } from '../../../core/contracts/rules/types';
import { IGNORE_FILE } from '../../claims/store/contractCopies';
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
  const main = mainRootOf(location) ?? location.root;
  const isCopy = (file: string) =>
    file === IGNORE_FILE ||
    (file.startsWith(`${OUT_FOLDER}/`) && isEmptyOut(path.join(location.root, OUT_FOLDER))) ||
    (file === INTEGRATION_FILE && readText(path.join(location.root, file)) === readText(path.join(main, file)));
  // Git names a folder in which it ignores everything as a whole.
  const files = ignored.flatMap((file) =>
    file === '.remit/'
      ? listFolder(path.join(location.root, file)).map(
          (name) => file + (statOf(path.join(location.root, file, name))?.isDirectory() ? `${name}/` : name),
        )
      : file,
  );
  return { hidden, ignored: files.filter((file) => !isCopy(file) && isTouched(file)) };
}

/** "remit run" makes the folder, and a file that has git ignore it. */
const isEmptyOut = (folder: string) =>
  listFolder(folder).every(
    (name) =>
      name === '.gitignore' ||
      (statOf(path.join(folder, name))?.isDirectory() && listFolder(path.join(folder, name)).length === 0),
  );

function changedAfter(file: string, time: number): boolean {
  const stats = fs.lstatSync(file);
  if (stats.ctimeMs > time) return true;
  return stats.isDirectory() && listFolder(file).some((name) => changedAfter(path.join(file, name), time));
}
