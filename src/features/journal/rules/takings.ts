// Whose lines a step takes: into the index or a commit, or off the disk.
import { stepOf } from './calls';
import { type Loss, lossesOf } from './changes';
import { applyStep } from './step';
import { isLine, tidy } from './tokens';
import { adderOf, bySessions, type Line, type Removal, type Stroke, tokensOf, type Weave } from './weave';

/** The writers whose changes `after` has in its HEAD, and `before` has not. */
export function writersTaken(before: Weave, after: Weave): (string | null)[] {
  const gained = (from: Weave, to: Weave, strokeOf: (line: Line) => Stroke | undefined) => {
    const balance = new Map<string, { session: string | null; lines: number }>();
    for (const [weave, sign] of [
      [from, -1],
      [to, 1],
    ] as const)
      for (const { session, at } of weave.flatMap((line) => (line.inHead ? (strokeOf(line) ?? []) : [])))
        balance.set(`${session} ${at}`, { session, lines: (balance.get(`${session} ${at}`)?.lines ?? 0) + sign });
    return [...balance.values()].flatMap(({ session, lines }) => (lines > 0 ? [session] : []));
  };
  return [
    ...new Set([...gained(before, after, ({ added }) => added), ...gained(after, before, ({ removed }) => removed)]),
  ];
}

/** Takes the mark of a loss off the lines that `survives`, and off what git itself wrote, as in a conflict. */
const keeping = (weave: Weave, survives: (line: Line, removal: Removal, index: number) => boolean): Weave =>
  weave.map((line, index) => {
    const { removed, reverted } = line;
    if (reverted?.removal.byGit) return { ...line, reverted: undefined };
    return removed?.lost && (line.added?.byGit === true || survives(line, removed, index))
      ? { ...line, removed: { ...removed, lost: false } }
      : line;
  });

/** A line that the same step wrote again elsewhere in the file has only moved. */
function withoutMoved(weave: Weave): Weave {
  const keyOf = (token: string, at: number) => `${at} ${token.trim()}`;
  const written = new Set(
    weave.flatMap((line) => (line.removed || line.inHead ? [] : keyOf(line.token, adderOf(line).at))),
  );
  return keeping(weave, ({ token }, { at }) => written.has(keyOf(token, at)));
}

const NEAR = 100;

/** Nor is one lost that the step wrote again nearby with most of its words, as a formatter or a rename does. */
export function withoutRewritten(weave: Weave): Weave {
  const words = weave.map((line) =>
    isLine(line.token) && !line.inHead ? (line.token.match(/[\w\x80-\xff]+/g) ?? []) : [],
  );
  return keeping(withoutMoved(weave), (_, { at }, index) => {
    const own = words[index] ?? [];
    const first = Math.max(0, index - NEAR);
    const near = weave
      .slice(first, index + NEAR)
      .flatMap(({ added }, n) => (added?.at === at ? [words[first + n] ?? []] : []));
    const isAlike = (other: readonly string[]) => {
      const shared = own.filter((word) => other.includes(word)).length;
      return shared > 0 && (shared === other.length || shared * 2 > own.length);
    };
    // A blank line or a brace goes with the text around it.
    return own.length === 0 ? near.length > 0 && isLine(weave[index]?.token ?? '') : near.some(isAlike);
  });
}

export const lossesSince = (weave: Weave, since: number): Loss[] => lossesOf(weave).filter(({ at }) => at > since);

/** The writers who would lose lines if a session made the file these tokens, after the version `at`. */
export function writersOverwritten(
  weave: Weave,
  tokens: readonly string[],
  session: string,
  at: number,
  targeted = false,
) {
  const step = stepOf([{ kind: 'begin', call: '', how: 'edit', session, at, end: at + 1 }], at + 1);
  return lossesSince(withoutMoved(applyStep(weave, tokens, { ...step, targeted })), at).map((loss) => loss.session);
}

/** Whether git has put a conflict into the file after a time. */
export const hasConflictSince = (weave: Weave, since: number): boolean =>
  weave.some(
    ({ token, added, removed }) => !removed && added?.byGit && added.at > since && token.startsWith('<<<<<<< '),
  );

/** What is staged, without these sessions' changes. `staged` is `weave` with the index taken for HEAD. */
export function withoutStaged(weave: Weave, staged: Weave, sessions: readonly string[]): string[] {
  const isTheirs = (stroke: Stroke | undefined): stroke is Stroke =>
    stroke !== undefined && bySessions(sessions)(stroke);
  /** Tells of each line whether HEAD has one more that got this stroke. Those that were committed earlier must stay. */
  const headHas = (strokeOf: (line: Line) => Stroke | undefined) => {
    const keyOf = (line: Line, stroke = strokeOf(line)) => `${stroke?.session} ${stroke?.at} ${line.token}`;
    const counts = new Map<string, number>();
    for (const line of weave)
      if (line.inHead && isTheirs(strokeOf(line))) counts.set(keyOf(line), (counts.get(keyOf(line)) ?? 0) + 1);
    return (line: Line) => (counts.set(keyOf(line), (counts.get(keyOf(line)) ?? 0) - 1).get(keyOf(line)) ?? 0) >= 0;
  };
  const [wasCommitted, wasRemoved] = [headHas(({ added }) => added), headHas(({ removed }) => removed)];
  const kept = staged.filter((line) =>
    line.inHead
      ? !isTheirs(line.added) || wasCommitted(line)
      : line.committed && isTheirs(line.removed) && wasRemoved(line),
  );
  return tidy(tokensOf(kept));
}
