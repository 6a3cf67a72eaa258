// The questions that may come before one session's lines are taken apart from the rest.
import { isRemitError } from '../../../base/errors';
import { some } from '../../../base/text/text';
import { ask } from '../../../hosts/editor/messages';
import { assignFiles } from '../assign';
import type { Selection } from '../choose';
import { LiveSessions } from './live';
import { review } from './review';
import { changeWords, selectionOf, type SessionWork, whoseChanges, workWithSubagents } from './subject';

type Verb = 'Commit' | 'Undo' | 'Package';

/** An agent goes on working while the person reads and types. False when they do not want what it has added meanwhile. */
export async function isStillWanted(live: LiveSessions, work: SessionWork, verb: Verb): Promise<boolean> {
  const { repository, id, name } = work.session;
  const all = await live.fresh();
  const session = all.find((other) => other.repository === repository && other.id === id);
  const now = session && workWithSubagents(session, all, work.paths);
  const shownUntil = work.parts.reduce((latest, { at }) => Math.max(latest, at), 0);
  const newer = now?.parts.filter(({ at }) => at > shownUntil) ?? [];
  if (!now || newer.length === 0) return true;
  const detail = `It has changed ${some(newer.map(({ path }) => path))} again. That makes ${changeWords(now)}, where you saw ${changeWords(work)}.`;
  const answer = await ask(`${verb} what ${name} has written meanwhile too?`, detail, `${verb} All`, 'Review');
  if (answer === 'Review') await review(now);
  return answer === `${verb} All` && isStillWanted(live, now, verb);
}

/** Runs `attempt` until nothing stands in its way that the person can settle. Undefined when they cancel. */
export async function settling<T>(
  work: SessionWork,
  verb: Verb,
  attempt: (selection: Selection) => Promise<T>,
): Promise<T | undefined> {
  const { repository, id, name } = work.session;
  const selection = selectionOf(work);
  const later = verb === 'Undo' ? [] : await laterChanges(work, verb);
  if (!later) return undefined;
  selection.with.push(...later);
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
              `In ${some(files, 8)} the work of one builds on the other's, so they cannot be taken apart there.`,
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

/** Alone, a session's lines go in as it wrote them, also those that have left the file since. Gives who is to go along. */
async function laterChanges({ session, ids, parts }: SessionWork, verb: Verb): Promise<string[] | undefined> {
  const changed = parts.filter(({ changedBy }) => changedBy.some((other) => !ids.includes(other)));
  const others = [...new Set(changed.flatMap(({ changedBy }) => changedBy))].filter((other) => !ids.includes(other));
  if (others.length === 0) return [];
  const detail = `Some lines of ${session.name} in ${some(
    changed.map(({ path }) => path),
    8,
  )} were changed or removed since. Alone, they go in as it first wrote them.`;
  const answer = await ask(
    `Include ${whoseChanges(others)} to these files?`,
    detail,
    `${verb} Together`,
    `${verb} Alone`,
  );
  return answer && (answer === `${verb} Together` ? others : []);
}
