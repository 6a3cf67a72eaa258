// Git refuses to pull a file over an untracked one, even an equal one. So an uncommitted contract is kept in one place.
import path from 'node:path';
import { createOnce, readBytes, statOf } from '../../../base/files/files';
import { stagedEntries } from '../../../base/git/checkout';
import { ignoreRules } from '../../../base/git/ignored';
import type { Location } from '../../../base/git/location';
import { parseContracts } from '../../../core/contracts/rules/parse';
import { INTEGRATION_FILE, TASKS_FOLDER } from '../../../core/contracts/rules/types';

/** Whether a checkout's contract is untracked, and the same as `kept`, which will come back with the task's work. */
export async function isSpareContract(checkout: Location, file: string, kept: Buffer | undefined): Promise<boolean> {
  if (!kept || !file.startsWith(`${TASKS_FOLDER}/`) || !readBytes(path.join(checkout.root, file))?.equals(kept))
    return false;
  const holdsOthers = parseContracts(file, kept, checkout).contracts.length > 1;
  return !holdsOthers && !ignoreRules(checkout)(file) && (await stagedEntries(checkout, [file])).size === 0;
}

/** Gives a checkout the contract of a task that is open again. */
export function returnContract(from: Location, to: Location, file: string): void {
  const content = readBytes(path.join(from.root, file));
  if (content) createOnce(path.join(to.root, file), content);
}

export const IGNORE_FILE = '.remit/.gitignore';

/** Keeps a worktree's copy of an uncommitted integration.yaml out of its commits. The original cannot be moved. */
export async function ignoreCopiedRules(worktree: Location): Promise<void> {
  const isUntracked =
    statOf(path.join(worktree.root, INTEGRATION_FILE)) &&
    (await stagedEntries(worktree, [INTEGRATION_FILE])).size === 0;
  if (isUntracked)
    createOnce(path.join(worktree.root, IGNORE_FILE), `/.gitignore\n/${path.basename(INTEGRATION_FILE)}\n`);
}
