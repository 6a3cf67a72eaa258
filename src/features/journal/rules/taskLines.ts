// A task's lines in a file that others may write too.
import { deletionOf } from './changes';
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

export interface WritersAround {
  /** One stroke for each other writer on whose uncommitted lines the chosen changes build, and for each who built on them. */
  below: Stroke[];
  above: Stroke[];
}

export function writersAround(weave: Weave, isChosen: Choice): WritersAround {
  const writers = new Map<string | null, Stroke>();
  const named = <Kind extends Stroke>(stroke: Kind): Kind => {
    const name = isChosen(stroke) ? '' : `${stroke.work} ${stroke.session} ${stroke.byGit}`;
    writers.set(name, stroke);
    return { ...stroke, session: name };
  };
  const byTask = weave.map((line) => ({
    ...line,
    added: line.inHead ? undefined : named(adderOf(line)),
    removed: line.removed && named(line.removed),
  }));
  const dependencies = dependenciesOf(byTask);
  const strokes = (names: (string | null)[]) =>
    [...new Set(names)].flatMap((name) => writers.get(name) ?? []).filter(({ byGit }) => !byGit);
  return {
    below: strokes(dependencies.flatMap(({ later, earlier }) => (later === '' ? [earlier] : []))),
    above: strokes(dependencies.flatMap(({ later, earlier }) => (earlier === '' ? [later] : []))),
  };
}

/**
 * The chosen changes, and the steps of other sessions whose lines they changed or whose file they deleted. Without
 * those, old lines would come back.
 */
export function withStepsBelow(weave: Weave, isChosen: Choice): Choice {
  const deletion = deletionOf(weave);
  if (deletion && isChosen(deletion)) return () => true;
  const steps = new Set<number>();
  const isIn: Choice = (stroke) => isChosen(stroke) || steps.has(stroke.at);
  for (let size = -1; size < steps.size;) {
    size = steps.size;
    for (const [added, removed] of weave.map(strokesOf))
      if (added?.session && removed && isIn(removed) && !isIn(added)) steps.add(added.at);
  }
  return isIn;
}

/** Once a change has landed, the uncommitted line that it replaced is no step that could still land. */
export function withoutOvertaken(weave: Weave): Weave {
  const landed = new Set(weave.flatMap(({ inHead, added }) => (inHead && added ? added.at : [])));
  return weave.map((line) =>
    !line.inHead && line.removed && landed.has(line.removed.at)
      ? { ...line, removed: { ...line.removed, settled: true } }
      : line,
  );
}
