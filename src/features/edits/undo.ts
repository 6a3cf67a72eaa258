import { isRemitError, RemitError } from '../../base/errors';
import { some } from '../../base/text/text';
import type { Context } from '../../core/context';
import { PERSON } from '../../core/sessions/rules/session';
import type { FileLoss } from '../journal/aftermath';
import { restoreLosses } from '../journal/restore';
import { undoSession } from '../journal/undo';
import { noteEdits } from './note';

/**
 * Takes all of the person's lines out of these files, and nobody else's. `losses` are others' lines that their saves
 * removed, which come back. Gives the files that lost lines of the person's.
 */
export async function undoOwnChange(
  context: Context,
  paths: readonly string[],
  losses: readonly FileLoss[],
): Promise<string[]> {
  // Each round brings back one step in each file.
  for (let round = 0; round < losses.length; round++)
    if ((await restoreLosses(context, losses)).restored.length === 0) break;
  const { undone, left } = await undoSession(context, { session: PERSON, paths }).catch((error: unknown) => {
    if (isRemitError(error, 'nothing_to_undo')) return { undone: [], left: [] };
    if (!isRemitError(error, 'depends_on')) throw error;
    const { sessions, files } = error.details as Record<'sessions' | 'files', string[]>;
    const message = `${some(sessions)} has since changed your lines in ${some(files)}, so they stay. Take them out by hand.`;
    throw new RemitError('refused', 'depends_on', message);
  });
  const tooLarge = left.flatMap(({ path, reason }) => (reason === 'too_large' ? path : []));
  noteEdits(
    context,
    paths.filter((path) => !tooLarge.includes(path)),
    { undone: true },
  );
  if (tooLarge.length > 0)
    throw new RemitError(
      'refused',
      'nothing_to_undo',
      `Remit has no copy of ${some(tooLarge)}, which is too large. Put it back by hand.`,
    );
  return undone;
}
