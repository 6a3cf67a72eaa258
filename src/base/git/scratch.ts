import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isAlive, listFolder, readText } from '../files/files';
import { locate, type Location } from './location';
import { git, REMIT_IDENTITY } from './run';
import { SCRATCH_PREFIX } from './worktrees';

/** Checks `tree` out in a worktree of its own, for as long as `use` runs. None of the user's git hooks fires. */
export async function withScratch<T>(
  location: Location,
  tree: string,
  use: (scratch: Location) => Promise<T>,
): Promise<T> {
  removeAbandonedScratch(location);
  const commit = await git(location, ['commit-tree', '--no-gpg-sign', '-m', 'Scratch', tree], { env: REMIT_IDENTITY });
  const root = fs.mkdtempSync(path.join(os.tmpdir(), `${SCRATCH_PREFIX}${process.pid}-`));
  const noHooks = ['-c', `core.hooksPath=${path.join(root, 'no-hooks')}`];
  try {
    await git(location, [...noHooks, 'worktree', 'add', '--quiet', '--detach', '--no-checkout', root, commit]);
    const scratch = locate(root, location.trusted);
    await git(scratch, [...noHooks, '-c', 'core.sparseCheckout=false', 'read-tree', '--reset', '-u', commit]);
    return await use(scratch);
  } finally {
    remove(root, path.join(location.commonDir, 'worktrees', path.basename(root)));
  }
}

/** The names of the scratch worktrees whose processes were killed. */
export function abandonedScratch({ commonDir }: Location): string[] {
  return listFolder(path.join(commonDir, 'worktrees')).filter(
    (name) => name.startsWith(SCRATCH_PREFIX) && !isAlive(parseInt(name.slice(SCRATCH_PREFIX.length))),
  );
}

export function removeAbandonedScratch(location: Location): void {
  for (const name of abandonedScratch(location)) {
    const gitDir = path.join(location.commonDir, 'worktrees', name);
    const root = path.dirname(path.resolve(gitDir, readText(path.join(gitDir, 'gitdir'))?.trim() ?? '.git'));
    remove(...(path.basename(root) === name ? [root, gitDir] : [gitDir]));
  }
}

function remove(...folders: string[]): void {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
