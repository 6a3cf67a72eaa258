// Whose lines a step takes: into the index or a commit, or off the disk.
import { stepOf } from './calls';
import { type Loss, lossesOf } from './changes';
import { type Entry, entriesOf } from './entries';
import { applyStep } from './step';
import { adderOf, type Line, type Stroke, type Weave } from './weave';

/** The writers whose changes `after` has in its HEAD, and `before` has not. */
export function writersTaken(before: Weave, after: Weave): (string | null)[] {
  const gained = (from: Weave, to: Weave, strokeOf: (line: Line) => Stroke | undefined) => {
    const balance = new Map<string, { session: string | null; lines: number }>();
    for (const [weave, sign] of [
      [from, -1],
      [to, 1],
    ] as const)
      for (const { session, at } of weave.flatMap((line) => (line.inHead && strokeOf(line)) || []))
        balance.set(`${session} ${at}`, { session, lines: (balance.get(`${session} ${at}`)?.lines ?? 0) + sign });
    return [...balance.values()].flatMap(({ session, lines }) => (lines > 0 ? [session] : []));
  };
  return [
    ...new Set([...gained(before, after, ({ added }) => added), ...gained(after, before, ({ removed }) => removed)]),
  ];
}

/** The losses after a time. A line that the same step wrote again elsewhere in the file has only moved. */
export function lossesSince(weave: Weave, since: number): Loss[] {
  const keyOf = (token: string, at: number) => `${at} ${token.trim()}`;
  const written = new Set(
    weave.flatMap((line) => (line.removed || line.inHead ? [] : keyOf(line.token, adderOf(line).at))),
  );
  const unmoved = weave.map((line) =>
    line.removed?.lost && written.has(keyOf(line.token, line.removed.at))
      ? { ...line, removed: { ...line.removed, lost: false } }
      : line,
  );
  return lossesOf(unmoved).filter(({ at }) => at > since);
}

/** The writers who would lose lines if a session made the file these tokens, after the version `at`. */
export function writersOverwritten(
  weave: Weave,
  tokens: readonly string[],
  session: string,
  at: number,
  targeted = false,
) {
  const step = stepOf([{ kind: 'begin', call: '', how: 'edit', session, at, end: at + 1 }], at + 1);
  return lossesSince(applyStep(weave, tokens, { ...step, targeted }), at).map((loss) => loss.session);
}

/** Tells without a replay whether a file's log can hold lines of such a session. */
export const mayHoldWork = (entries: readonly Entry[], isWanted: (session: string | null) => boolean): boolean =>
  [...entriesOf(entries, 'begin'), ...entriesOf(entries, 'assign')].some(({ session }) => isWanted(session)) ||
  entriesOf(entries, 'version').some(({ movedFrom }) => movedFrom);
