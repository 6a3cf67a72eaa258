import { statOf } from '../../base/files/files';
import { gitDirOf, type Location } from '../../base/git/location';
import { worktreesOf } from '../../base/git/worktrees';
import { journalDir } from './store/journal';
import { sessionsDir } from './store/sessions';

const RECENT_MS = 86_400_000;

/** The roots of the repository's worktrees in which a session has stirred in the last day. */
export function worktreesInUse(location: Location): string[] {
  const isRecent = (file: string) => Date.now() - (statOf(file)?.mtimeMs ?? 0) < RECENT_MS;
  return [...(location.trusted ? worktreesOf(location) : [])].flatMap(({ root, localDir, present }) =>
    present && [journalDir(localDir), sessionsDir({ dir: journalDir(localDir) })].some(isRecent) ? root : [],
  );
}

export const isWorktree = (root: string): boolean => gitDirOf(root) !== undefined;
