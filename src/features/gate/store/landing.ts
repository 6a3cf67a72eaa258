// Landing goes index, files, done record, ref. The last step makes it true; until then it can be undone.
// With the ref first, a kill and then an ordinary commit would revert the task in silence.
import path from 'node:path';
import { statOf } from '../../../base/files/files';
import { moveRef } from '../../../base/git/branches';
import { readCheckout, removeTemporaries, stagePaths, writePaths } from '../../../base/git/checkout';
import { resolveCommit } from '../../../base/git/history';
import { locate, type Location } from '../../../base/git/location';
import { changedPaths, entriesIn } from '../../../base/git/trees';
import { doneRecordPath } from '../../../core/contracts/rules/done';
import type { Landing } from '../../../core/ledger/store/landing';

/** The ref stays where it is when it has moved meanwhile. `resolveLanding` tells how it went. */
export async function land(location: Location, landing: Landing): Promise<void> {
  const { task, before, after, move } = landing;
  const checkout = checkoutFor(location, landing);
  if (checkout && landing.checkout) {
    const record = doneRecordPath(task);
    if (move) await stagePaths(checkout, after, await changedPaths(location, before, after));
    const { writes, files = after } = landing.checkout;
    await writePaths(checkout, files, [...writes.filter((file) => file !== record), record]);
  }
  if (move) await moveRef(checkout ?? location, move, `remit: integrate package ${landing.package}`);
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

  const { writes, disk, index, files = after } = landing.checkout;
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
      files,
      writes.filter((file) => !edited.has(file) && !overtaken.has(file)),
    );
    return true;
  }
  const [committed, notWritten, notStaged, changed] = await Promise.all([
    differing(head, before),
    differing(now.disk, files),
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
