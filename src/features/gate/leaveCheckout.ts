// Work that was done in the target's own checkout would block the pull that brings it back.
import { readCheckout, stagePaths, writePaths } from '../../base/git/checkout';
import { withPathsFrom } from '../../base/git/trees';
import type { Context } from '../../core/context';
import { doneRecordPath } from '../../core/contracts/rules/done';
import { asRemit } from '../journal/forTasks';
import { takeOutTaskLines } from '../journal/taskLines';
import { moveToNewWorktree } from '../start/resume';
import { carryWork } from '../worktrees/store/carry';
import type { Assessment } from './assess';

export interface Moved {
  /** The worktree in which the task goes on. */
  worktree: string;
  /** Its files that stay in the checkout too, since others have built on its lines there. */
  left: string[];
}

/** Moves a task from its target's checkout to a worktree of its own, with its uncommitted work. */
export async function leaveCheckout(context: Context, assessment: Assessment): Promise<Moved | undefined> {
  const { claim, target, present, regenerated, ownership } = assessment;
  const { checkout } = target;
  if (!checkout || present?.edits.location.root !== checkout.root) return undefined;
  const { edits, lines, excluded, view } = present;
  const stays = new Set([...excluded, claim.contractFile, doneRecordPath(claim.task)]);
  const files = edits.own.flatMap(({ path, dirty }) => (dirty && !stays.has(path) ? path : []));
  const work = await withPathsFrom(checkout, edits.head, view, (file) => files.includes(file));
  const { worktree } = await moveToNewWorktree(
    context,
    claim,
    { commit: edits.head },
    undefined,
    async (there, head) => {
      await carryWork(there, head, head, work);
    },
  );

  const mixed = lines.filter(({ entry }) => entry);
  const isRebuilt = (file: string) => regenerated.some(({ path }) => ownership.covers([path], file));
  const left = mixed.flatMap(({ path, above }) => (above.length > 0 || isRebuilt(path) ? path : []));
  const going = files.filter((file) => !left.includes(file));
  // A file that was written while the worktree was made holds more than that has.
  const { dirty: later } = await readCheckout(checkout, work, edits.head);
  const whole = going.filter((file) => !mixed.some(({ path }) => path === file) && !later.includes(file));
  await takeOutTaskLines(
    claim,
    edits,
    going.filter((file) => !whole.includes(file)),
  );
  await stagePaths(checkout, edits.head, whole);
  await asRemit(checkout, whole, () => writePaths(checkout, edits.head, whole));
  return { worktree: worktree?.path ?? '', left };
}
