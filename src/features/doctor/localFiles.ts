import fs from 'node:fs';
import path from 'node:path';
import { createOnce, storedText } from '../../base/files/files';
import { currentBranch } from '../../base/git/branches';
import { type Location, readCloneId, worktreeIdFile } from '../../base/git/location';
import { worktreesOf } from '../../base/git/worktrees';
import { count } from '../../base/text/text';
import { readLedger } from '../../core/ledger/store/read';
import type { Fault } from './doctor';
import { asideDir, moveAside } from './store/aside';
import { surveyLocalFiles } from './store/localFiles';

export function* examineCaches(location: Location): Generator<Fault> {
  const { damagedCaches, abandoned } = surveyLocalFiles(location);
  const removing = (files: string[], outcome: string) => () => {
    for (const file of files) fs.rmSync(file, { force: true });
    return outcome;
  };
  for (const file of damagedCaches)
    yield { code: 'cache_damaged', message: `${file} is damaged.`, mend: removing([file], 'It will be made again.') };
  if (abandoned.length > 0) {
    const message = `Killed processes left ${count(abandoned.length, 'temporary file')}.`;
    yield { code: 'leftovers', message, mend: removing(abandoned, 'That is cleaned up.') };
  }
}

/** What the loss of a file means, by its folder. */
const CONSEQUENCES: Record<string, string> = {
  baselines: 'Files that were dirty at that claim now count as changed since, so read its next package with care.',
  proposals: 'Propose that change again.',
  sessions: 'That agent has to run "remit resume" again.',
};

export function* examineLocalFiles(location: Location): Generator<Fault> {
  for (const file of surveyLocalFiles(location).damaged) {
    const [folder = ''] = path.relative(location.stateDir, file).split(path.sep);
    yield {
      code: 'state_damaged',
      message: `${file} is damaged.`,
      async mend() {
        const id = await formerWorktreeId(location, file);
        moveAside(location, file);
        if (id === undefined) return `It was moved to ${asideDir(location)}. ${CONSEQUENCES[folder] ?? ''}`.trim();
        createOnce(file, storedText({ id }));
        return 'It was restored from the ledger.';
      },
    };
  }
}

/** When `file` holds a worktree's id: the only id that claims on its branch name and that no worktree has. */
async function formerWorktreeId(location: Location, file: string): Promise<string | undefined> {
  const worktrees = [...worktreesOf(location)];
  const worktree = worktrees.find(({ localDir }) => worktreeIdFile(localDir) === file);
  if (!worktree) return undefined;
  const checkedOut = await currentBranch(location, worktree.gitDir);
  const candidates = readLedger(location.stateDir)
    .claims.filter(({ clone, branch }) => clone === readCloneId(location) && branch === checkedOut)
    .map((claim) => claim.worktree)
    .filter((id) => !worktrees.some((other) => other.id === id));
  return new Set(candidates).size === 1 ? candidates[0] : undefined;
}
