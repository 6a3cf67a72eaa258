// The two questions that may come before one session's lines are taken apart from the rest.
import { isRemitError } from '../../../base/errors';
import { some } from '../../../base/text/text';
import { ask } from '../../../hosts/editor/messages';
import { assignFiles } from '../assign';
import type { Selection } from '../choose';
import { selectionOf, type SessionWork } from './subject';

/** Runs `attempt` until nothing stands in its way that the person can settle. Undefined when they cancel. */
export async function settling<T>(
  work: SessionWork,
  verb: 'Commit' | 'Undo' | 'Package',
  attempt: (selection: Selection) => Promise<T>,
): Promise<T | undefined> {
  const { repository, id, name } = work.session;
  const selection = selectionOf(work);
  for (;;) {
    try {
      return await attempt(selection);
    } catch (error) {
      if (!isRemitError(error, 'depends_on') && !isRemitError(error, 'unsure')) throw error;
      const { sessions = [], files = [] } = error.details as { sessions?: string[]; files?: string[] };
      const rest = selection.paths?.filter((path) => !files.includes(path)) ?? [];
      const without = rest.length > 0 ? [files.length === 1 ? 'Leave That File Out' : 'Leave Those Files Out'] : [];
      const [yes, message, detail] =
        error.code === 'unsure'
          ? [
              `Assign to ${name}`,
              `Did ${name} write all of this?`,
              `Remit is not sure who wrote some lines in ${some(files, 8)}. Each is marked in its file.`,
            ]
          : [
              `${verb} Together`,
              `${verb} the lines of ${some(sessions)} too?`,
              `${verb === 'Undo' ? `${some(sessions)} changed lines of ${name}` : `${name} changed lines of ${some(sessions)}`} in ${some(files, 8)}, so the two cannot be taken apart there.`,
            ];
      const answer = await ask(message, detail, yes, ...without);
      if (answer === undefined) return undefined;
      if (answer !== yes) selection.paths = rest;
      else if (error.code === 'unsure')
        await assignFiles(await repository.context(), { paths: files, session: id ?? undefined });
      else selection.with.push(...sessions);
    }
  }
}
