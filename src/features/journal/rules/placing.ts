// Among equal lines, such as blank ones and braces, a change fits several places. Only one keeps each writer's block whole.
import type { WeaveStep } from './calls';
import { type Hunk, hunksOf } from './hunks';
import { sameTokens } from './tokens';
import { adderOf, isGone, type Line, tokensOf, type Weave } from './weave';

/** What turns these lines into `next`. */
export function placedHunks(weave: Weave, next: readonly string[], step: WeaveStep): Hunk[] {
  const lines = weave.filter(({ removed }) => !removed);
  const tokens = tokensOf(lines);
  const [skipped, spared] = untouched(tokens, next, step.replaces);
  const within = (all: readonly string[]) => all.slice(skipped, all.length - spared);
  const hunks = hunksOf(within(tokens), within(next)).map((hunk) => shifted(hunk, skipped));
  const afterGap = new Set(weave.filter((line, index) => !line.removed && isMissing(weave[index - 1])));
  const spans = ({ start, end }: Hunk) => Number(lines.slice(start + 1, end).some((line) => afterGap.has(line)));
  slide(
    hunks,
    tokens,
    next,
    (hunk) => 8 * harmOf(hunk, lines, step.session) + 5 * spans(hunk) + roughness(hunk, tokens, next),
  );
  return hunks;
}

const isMissing = (line: Line | undefined) => line?.removed !== undefined && !isGone(line);

const shifted = ({ start, end, from, to }: Hunk, by: number): Hunk => ({
  start: start + by,
  end: end + by,
  from: from + by,
  to: to + by,
});

/** How many tokens lie before and after the text that an edit says it replaces, if that is all it did. */
function untouched(
  tokens: readonly string[],
  next: readonly string[],
  replaces: WeaveStep['replaces'],
): [number, number] {
  const text = tokens.join('');
  const at = replaces ? text.indexOf(replaces.old) : -1;
  if (!replaces || at < 0) return [0, 0];
  const fitting = (list: readonly string[], room: number) => list.findIndex((token) => (room -= token.length) < 0);
  const [skipped, spared] = [fitting(tokens, at), fitting(tokens.toReversed(), text.length - at - replaces.old.length)];
  const same = (start: number, end?: number) => sameTokens(tokens.slice(start, end), next.slice(start, end));
  return skipped + spared <= next.length && same(0, skipped) && (spared === 0 || same(-spared))
    ? [skipped, spared]
    : [0, 0];
}

/** A hunk should neither split what was written in one go, nor remove another session's line where an equal one would do. */
function harmOf({ start, end }: Hunk, lines: Weave, session: string | null): number {
  const strokeAt = (index: number, line = lines[index]) => (line && !line.inHead ? adderOf(line) : undefined);
  const splits = [...new Set([start, end])].filter(
    (edge) => strokeAt(edge) && strokeAt(edge)?.at === strokeAt(edge - 1)?.at,
  );
  return (
    splits.length + lines.slice(start, end).filter((line) => !line.inHead && adderOf(line).session !== session).length
  );
}

/** A block has its blank line after it. Whichever way an edit put that, all sessions must agree. */
function roughness({ start, end, from, to }: Hunk, a: readonly string[], b: readonly string[]): number {
  const [tokens, ...edges] = start < end ? [a, start, end] : [b, from, to];
  return edges.reduce((sum, edge) => sum + (!tokens[edge - 1]?.trim() ? 0 : !tokens[edge]?.trim() ? 1 : 2), 0);
}

const FARTHEST = 50;

/** Moves each hunk that only adds or only removes to the lowest place where it costs least. */
function slide(hunks: Hunk[], a: readonly string[], b: readonly string[], cost: (hunk: Hunk) => number): void {
  for (const [index, hunk] of hunks.entries()) {
    const { start, end, from, to } = hunk;
    if (start < end && from < to) continue;
    const [tokens, first, last] = start < end ? [a, start, end] : [b, from, to];
    const [lowest, highest] = [(hunks[index - 1]?.end ?? -1) + 1, (hunks[index + 1]?.start ?? a.length + 1) - 1];
    const by = (n: number) => shifted(hunk, n);
    const places = [hunk];
    for (let n = 1; n <= FARTHEST && start - n >= lowest && tokens[first - n] === tokens[last - n]; n++)
      places.push(by(-n));
    for (let n = 1; n <= FARTHEST && end + n <= highest && tokens[first + n - 1] === tokens[last + n - 1]; n++)
      places.push(by(n));
    hunks[index] = places
      .sort((x, y) => y.start - x.start)
      .reduce((best, place) => (cost(place) < cost(best) ? place : best));
  }
}
