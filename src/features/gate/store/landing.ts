// Landing goes index, files, done record, ref. The last step makes it true; until then it can be undone.
// With the ref first, a kill and then an ordinary commit would revert the task in silence.
import path from 'node:path';
import { readText, statOf } from '../../../base/files/files';
import { readCheckout, removeTemporaries, stagePaths, writePaths } from '../../../base/git/checkout';
import { locate, type Location } from '../../../base/git/location';
import { operationIn } from '../../../base/git/operations';
import { git, gitFailure, gitOrNone, REMIT_IDENTITY, resolveCommit, runGit } from '../../../base/git/run';
import { changedPaths, entriesIn } from '../../../base/git/trees';
import { worktreesOf } from '../../../base/git/worktrees';
import { doneRecordPath } from '../../../core/contracts/rules/done';
import type { Landing } from '../../../core/ledger/store/landing';
import type { Target } from './target';

/** Makes the commit in the user's name, signed if they sign theirs. No ref moves and no hook runs. */
export async function makeCommit(
  location: Location,
  tree: string,
  parent: string | undefined,
  message: string,
): Promise<string> {
  const [identity, signs] = await Promise.all([
    runGit(location, ['var', 'GIT_COMMITTER_IDENT']),
    gitOrNone(location, ['config', '--type=bool', 'commit.gpgSign']),
  ]);
  const args = ['commit-tree', ...(signs === 'true' ? ['-S'] : []), ...(parent ? ['-p', parent] : []), tree];
  return git(location, args, { input: message, env: identity.code === 0 ? {} : REMIT_IDENTITY });
}

/** What git is in the middle of on the target, if anything. Moving the branch under that would spoil it. */
export function operationOn(location: Location, { ref, checkout }: Target): string | undefined {
  const rebased = [...worktreesOf(location)].flatMap(({ gitDir }) =>
    ['rebase-merge', 'rebase-apply'].flatMap(
      (folder) => readText(path.join(gitDir, folder, 'head-name'))?.trim() ?? [],
    ),
  );
  return (
    (checkout && operationIn(checkout.gitDir)) ?? (ref !== undefined && rebased.includes(ref) ? 'rebase' : undefined)
  );
}

/** The ref stays where it is when it has moved meanwhile. `resolveLanding` tells how it went. */
export async function land(location: Location, landing: Landing): Promise<void> {
  const { task, before, after, move } = landing;
  const checkout = checkoutFor(location, landing);
  if (checkout && landing.checkout) {
    const record = doneRecordPath(task);
    if (move) await stagePaths(checkout, after, await changedPaths(location, before, after));
    await writePaths(checkout, after, [...landing.checkout.writes.filter((file) => file !== record), record]);
  }
  if (!move) return;
  const args = ['update-ref', '-m', `remit: integrate package ${landing.package}`, move.ref, move.to, move.from ?? ''];
  const result = await runGit(checkout ?? location, args, { detached: true });
  if (result.code !== 0 && (await resolveCommit(checkout ?? location, move.ref)) === move.from)
    throw gitFailure(location, args, result);
}

/**
 * Brings a landing to one of its two ends, and tells whether that is the landed one. A file or an index
 * entry that somebody has changed since stays as they left it.
 */
export async function resolveLanding(location: Location, landing: Landing): Promise<boolean> {
  const { task, before, after, move } = landing;
  const checkout = checkoutFor(location, landing);
  const record = doneRecordPath(task);
  const tip = move && (await resolveCommit(checkout ?? location, move.ref));
  const landed = move
    ? tip !== undefined && (await entriesIn(location, tip, [record])).length > 0
    : checkout !== undefined && statOf(path.join(checkout.root, record)) !== undefined;
  if (!checkout || !landing.checkout) return landed;

  const { writes, disk, index } = landing.checkout;
  removeTemporaries(checkout, writes);
  // The last step was ours, so every earlier one is complete.
  if (landed && tip === move?.to) return true;
  const now = await readCheckout(checkout, before, after);
  const differing = async (a: string, b: string) => new Set(await changedPaths(location, a, b));
  const head = (move && (await resolveCommit(checkout, 'HEAD'))) ?? before;
  if (landed) {
    // An ordinary commit may have taken the staged result before the files were written.
    const [edited, overtaken] = await Promise.all([differing(now.disk, disk), differing(head, after)]);
    await writePaths(
      checkout,
      after,
      writes.filter((file) => !edited.has(file) && !overtaken.has(file)),
    );
    return true;
  }
  const [committed, notWritten, notStaged, changed] = await Promise.all([
    differing(head, before),
    differing(now.disk, after),
    differing(now.index, after),
    changedPaths(location, index, after),
  ]);
  await writePaths(
    checkout,
    disk,
    writes.filter((file) => !notWritten.has(file) && !committed.has(file)),
  );
  if (move)
    await stagePaths(
      checkout,
      index,
      changed.filter((file) => !notStaged.has(file) && !committed.has(file)),
    );
  return false;
}

function checkoutFor({ trusted }: Location, { checkout }: Landing): Location | undefined {
  return checkout && statOf(checkout.root) ? locate(checkout.root, trusted) : undefined;
}
