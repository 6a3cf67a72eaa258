// The questions that may come before one session's lines are taken apart from the rest.
import { isRemitError, type RemitError } from '../../../base/errors';
import { some } from '../../../base/text/text';
import { ask } from '../../../hosts/editor/messages';
import { assignFiles, beforeAsking } from '../assign';
import type { Selection } from '../choose';
import { LiveSessions } from './live';
import { review } from './review';
import { changeWords, selectionOf, type SessionWork, whoseChanges, workWithSubagents } from './subject';

type Verb = 'Commit' | 'Undo' | 'Package';

const meanwhileWords = (verb: Verb, who: string) => `${verb} what ${who} has written meanwhile too?`;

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
  const answer = await ask(meanwhileWords(verb, name), detail, `${verb} All`, 'Review');
  if (answer === 'Review') await review(now);
  return answer === `${verb} All` && isStillWanted(live, now, verb);
}

/**
 * Runs `attempt` until nothing stands in its way that the person can settle. Undefined when they cancel. `settled` is the
 * selection that an earlier round came to.
 */
export async function settling<T>(
  work: SessionWork,
  verb: Verb,
  attempt: (selection: Selection) => Promise<T>,
  settled?: Selection,
): Promise<T | undefined> {
  let selection = settled ?? (await firstSelection(work, verb));
  while (selection) {
    try {
      return await attempt(selection);
    } catch (error) {
      if (!isRemitError(error) || !QUESTIONS.includes(error.code) || !error.details.files) throw error;
      selection = await settle(work, verb, selection, error);
    }
  }
  return undefined;
}

const QUESTIONS = ['changed_meanwhile', 'depends_on', 'unsure'];

/** An answer holds for the files that the question names, and for what was written before it. */
async function settle(
  work: SessionWork,
  verb: Verb,
  selection: Selection,
  { code, details }: RemitError,
): Promise<Selection | undefined> {
  const { repository, id, name } = work.session;
  const { sessions = [], files = [] } = details as { sessions?: string[]; files?: string[] };
  const until = await beforeAsking(repository);
  const rest = selection.paths?.filter((path) => !files.includes(path)) ?? [];
  const without = rest.length > 0 ? [files.length === 1 ? 'Leave That File Out' : 'Leave Those Files Out'] : [];
  const [yes, message, detail] =
    code === 'unsure'
      ? [
          `Assign to ${name}`,
          `Did ${name} write all of this?`,
          `Remit is not sure who wrote some lines in ${some(files, 8)}. Each is marked in its file.`,
        ]
      : code === 'depends_on'
        ? [
            `${verb} Together`,
            `${verb} the lines of ${some(sessions)} too?`,
            `In ${some(files, 8)} the work of one builds on the other's, so they cannot be taken apart there.`,
          ]
        : [`${verb} All`, meanwhileWords(verb, some(sessions)), `There are new changes in ${some(files, 8)}.`];
  const answer = await ask(message, detail, yes, ...without);
  if (answer === undefined) return undefined;
  if (answer !== yes) return { ...selection, until, paths: rest };
  if (code === 'depends_on') return { ...selection, until, along: [...(selection.along ?? []), { sessions, files }] };
  if (code === 'unsure')
    await assignFiles(await repository.context(), { paths: files, session: id ?? undefined, until });
  return { ...selection, until };
}

/** Alone, a session's lines go in as it wrote them, also those that have left the file since. So it asks who goes along. */
async function firstSelection(work: SessionWork, verb: Verb): Promise<Selection | undefined> {
  const { session, ids, parts } = work;
  const selection = { ...selectionOf(work), until: Date.now() };
  const along = parts
    .map(({ path, changedBy }) => ({ files: [path], sessions: changedBy.filter((other) => !ids.includes(other)) }))
    .filter(({ sessions }) => sessions.length > 0);
  if (verb === 'Undo' || along.length === 0) return selection;
  const others = [...new Set(along.flatMap(({ sessions }) => sessions))];
  const files = along.flatMap((group) => group.files);
  const answer = await ask(
    `Include ${whoseChanges(others)} to these files?`,
    `Some lines of ${session.name} in ${some(files, 8)} were changed or removed since. Alone, they go in as it first wrote them.`,
    `${verb} Together`,
    `${verb} Alone`,
  );
  return answer && (answer === `${verb} Together` ? { ...selection, along } : selection);
}
