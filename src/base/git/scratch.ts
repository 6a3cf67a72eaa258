import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { bestEffort, isAlive, readStored, replaceFile, statOf, storedText, touch } from '../files/files';
import { anyLives, pidSpace, type ProcessId, processIdOf, TOUCH_EVERY_MS } from '../processes/liveness';
import { commitTree, resolveCommit } from './history';
import { locate, type Location } from './location';
import { git } from './run';
import { bareIndexSettings } from './temporaryIndex';
import { linkedFolder, linkedGitDirs, recordedRoot, SCRATCH_PREFIX } from './worktrees';

/** A tree to check out, and the commit whose history it continues, for a check that asks git about that. */
export interface ScratchContent {
  tree: string;
  parent: string | undefined;
}

/** Checks a tree out in a worktree of its own, for as long as `use` runs. None of the user's git hooks fires. */
export async function withScratch<T>(
  location: Location,
  { tree, parent }: ScratchContent,
  use: (scratch: Location) => Promise<T>,
): Promise<T> {
  const commit = await commitTree(location, tree, parent && (await resolveCommit(location, parent)), 'Scratch');
  return withGitDir(location, commit, async (scratch) => {
    await git(scratch, ['read-tree', '--reset', '-u', commit], { settings: bareIndexSettings(scratch.root) });
    return use(scratch);
  });
}

/** Gives `use` a worktree with a HEAD of its own at `commit`, and with no files. */
export async function withGitDir<T>(
  location: Location,
  commit: string,
  use: (scratch: Location) => Promise<T>,
): Promise<T> {
  removeAbandonedScratch(location);
  const root = fs.mkdtempSync(path.join(os.tmpdir(), `${SCRATCH_PREFIX}${process.pid}-`));
  const gitDir = path.join(linkedFolder(location), path.basename(root));
  const options = { settings: bareIndexSettings(root) };
  const timer = setInterval(() => bestEffort(() => touch(userFile(gitDir))), TOUCH_EVERY_MS);
  try {
    await git(location, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', root, commit], options);
    const user: User = { space: pidSpace(), processes: [processIdOf(process.pid)] };
    replaceFile(userFile(gitDir), storedText(user));
    return await use(locate(root, location.trusted));
  } finally {
    clearInterval(timer);
    remove(root, gitDir);
  }
}

interface User {
  space: string;
  processes: ProcessId[];
}

const userFile = (gitDir: string) => path.join(gitDir, 'remit-user.json');

/** The git folders of the scratch worktrees whose processes were killed. */
export function abandonedScratch(location: Location): string[] {
  return linkedGitDirs(location).filter((gitDir) => {
    const name = path.basename(gitDir);
    if (!name.startsWith(SCRATCH_PREFIX)) return false;
    const user = readStored(userFile(gitDir)) as User | undefined;
    // Until that file is written, the name is all there is to go by.
    if (!user) return !isAlive(parseInt(name.slice(SCRATCH_PREFIX.length)));
    return !anyLives(user.space, user.processes, statOf(userFile(gitDir))?.mtimeMs ?? 0);
  });
}

export function removeAbandonedScratch(location: Location): void {
  for (const gitDir of abandonedScratch(location)) {
    const root = recordedRoot(gitDir);
    remove(...(root && path.basename(root) === path.basename(gitDir) ? [root, gitDir] : [gitDir]));
  }
}

function remove(...folders: string[]): void {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
