import type { Context } from '../../core/context';
import { judge } from '../../core/ownership/rules/verdict';
import { restoreLosses } from '../journal/restore';
import { removedSince, takeOutOwnChange } from '../journal/saves';
import { noteEdits } from './note';

/** Takes the person's change to these files back, with all that they removed after a time. Gives the files that lost lines of theirs. */
export async function undoOwnChange(context: Context, paths: readonly string[], since: number): Promise<string[]> {
  const losses = await removedSince(context, paths, since);
  await restoreLosses(context, losses);
  const undone = await takeOutOwnChange(context, paths);
  // A deleted file that is theirs to write comes back with their earlier lines.
  const keepsLines = (path: string) =>
    losses.some((loss) => loss.path === path && loss.session === loss.by) &&
    judge(path, context.caller, context.snapshot).verdict === 'ok';
  noteEdits(
    context,
    paths.filter((path) => !keepsLines(path)),
    { undone: true },
  );
  return undone;
}
