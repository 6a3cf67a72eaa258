import { diffArrays } from 'diff';

/** The old tokens from `start` up to `end` give way to the new ones from `from` up to `to`. */
export interface Hunk {
  start: number;
  end: number;
  from: number;
  to: number;
}

/** Where more than this many tokens have moved about, all of that part counts as written anew. */
const MOST_EDITS = 2000;

export function hunksOf(a: readonly string[], b: readonly string[]): Hunk[] {
  let [same, endA, endB] = [0, a.length, b.length];
  while (same < endA && same < endB && a[same] === b[same]) same++;
  while (endA > same && endB > same && a[endA - 1] === b[endB - 1]) [endA, endB] = [endA - 1, endB - 1];

  const hunks: Hunk[] = [];
  let [start, from] = [same, same];
  const pairs = pairsOf(a.slice(same, endA), b.slice(same, endB));
  for (const [inA, inB] of [...pairs, [endA - same, endB - same] as const]) {
    const [end, to] = [same + inA, same + inB];
    if (end > start || to > from) hunks.push({ start, end, from, to });
    [start, from] = [end + 1, to + 1];
  }
  return hunks;
}

/** The indexes of the tokens that both lists have, in the longest order that they have in common. */
export function pairsOf(a: readonly string[], b: readonly string[]): (readonly [number, number])[] {
  // A token that the other side lacks cannot pair, and leaving it out makes a rewritten file quick.
  const sharedWith = (own: readonly string[], other: ReadonlySet<string>) =>
    own.flatMap((token, index) => (other.has(token) ? index : []));
  const [inA, inB] = [sharedWith(a, new Set(b)), sharedWith(b, new Set(a))];
  const parts = diffArrays(
    inA.map((index) => a[index]),
    inB.map((index) => b[index]),
    { maxEditLength: MOST_EDITS },
  );
  const pairs: (readonly [number, number])[] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of parts ?? []) {
    for (let n = 0; !added && !removed && n < count; n++) pairs.push([inA[i + n] ?? 0, inB[j + n] ?? 0]);
    if (!added) i += count;
    if (!removed) j += count;
  }
  return pairs;
}
