// A task's lines in a file that others may write too.
import { adderOf, type Choice, dependenciesOf, isGone, type Stroke, strokesOf, type Weave } from './weave';

/**
 * Its sessions' certain lines. Where its owner has declared the file, also the likely ones and the unknown ones since
 * `since`. A file that it was not seen to write is a declared one, and gives all that is no other session's.
 */
export function linesOfTask(weave: Weave, task: { work: string; since: string }, isDeclared: boolean): Choice {
  const isSeen: Choice = ({ work, likely }) => work === task.work && !likely;
  if (!weave.flatMap(strokesOf).some(isSeen)) return ({ session, work }) => session === null || work === task.work;
  if (!isDeclared) return isSeen;
  return ({ session, work, byGit, at }) =>
    work === task.work || (session === null && !byGit && at >= Date.parse(task.since));
}

/** What the chosen changes add and remove. It stays the same when others' lines are committed around them. */
export const substanceOfLines = (weave: Weave, isChosen: Choice): string[] =>
  weave
    .flatMap((line) => {
      const [adds, removes] = [!line.inHead && isChosen(adderOf(line)), !!line.removed && isChosen(line.removed)];
      return isGone(line) || adds === removes ? [] : `${adds ? '+' : '-'}${line.token}`;
    })
    .sort();

/** One stroke for each other writer on whose uncommitted lines the chosen changes build. */
export function writersBelow(weave: Weave, isChosen: Choice): Stroke[] {
  const writers = new Map<string, Stroke>();
  const named = <Kind extends Stroke>(stroke: Kind): Kind => {
    const name = isChosen(stroke) ? '' : `${stroke.work} ${stroke.session}`;
    writers.set(name, stroke);
    return { ...stroke, session: name };
  };
  const byTask = weave.map((line) => ({
    ...line,
    added: line.inHead ? undefined : named(adderOf(line)),
    removed: line.removed && named(line.removed),
  }));
  const below = new Set(dependenciesOf(byTask).flatMap(({ later, earlier }) => (later === '' && earlier) || []));
  return [...below].flatMap((name) => writers.get(name) ?? []).filter(({ byGit }) => !byGit);
}
