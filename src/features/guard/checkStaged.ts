import { requireGit } from '../../base/git/location';
import { stagedPaths } from '../../base/git/staged';
import type { Caller, CallerHints } from '../../core/callers/rules/caller';
import { contextOf } from '../../core/context';
import { type Judgement, judgeWritten, passes } from '../../core/ownership/rules/verdict';
import { type Location, readSnapshot } from '../../core/snapshot';

export interface StagedCheck {
  caller: Caller;
  files: Judgement[];
  refused: Judgement[];
}

/**
 * Judges the next commit. A claim at rest may still commit its work. `candidates` are the sessions that the committer
 * may be, since some agents' subagents share one shell: the one that the commit suits best answers for it.
 */
export async function checkStaged(
  location: Location,
  candidates: readonly CallerHints[],
  indexFile?: string,
): Promise<StagedCheck> {
  requireGit(location);
  const [snapshot, paths] = await Promise.all([readSnapshot(location), stagedPaths(location, indexFile)]);
  const checks = candidates.map((hints): StagedCheck => {
    const { caller } = contextOf(snapshot, hints);
    const files = paths.map((path) => judgeWritten(path.normalize('NFC'), caller, snapshot));
    return { caller, files, refused: files.filter((file) => !passes(file) && !file.allowed) };
  });
  return checks.reduce((best, check) => (check.refused.length < best.refused.length ? check : best));
}
