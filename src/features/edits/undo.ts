import type { Context } from '../../core/context';
import type { FileLoss } from '../journal/aftermath';
import { restoreLosses } from '../journal/restore';
import { takeOutOwnChange } from '../journal/saves';
import { noteEdits } from './note';

/** Takes the person's change to these files back. `losses` are others' lines that their saves removed. Gives the files that lost lines of theirs. */
export async function undoOwnChange(
  context: Context,
  paths: readonly string[],
  losses: readonly FileLoss[],
): Promise<string[]> {
  // Each round brings back one step in each file.
  for (let round = 0; round < losses.length; round++)
    if ((await restoreLosses(context, losses)).restored.length === 0) break;
  const undone = await takeOutOwnChange(context, paths);
  noteEdits(context, paths, { undone: true });
  return undone;
}
