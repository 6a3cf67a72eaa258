import { oneLine } from '../../../base/text/text';

/** The candidate that `word` is most likely a slip for, if any is close. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > 64) return undefined;
  const typed = foldName(word);
  let best: string | undefined;
  let bound = Math.min(3, Math.max(1, Math.floor(typed.length / 3))) + 1;
  for (const candidate of candidates) {
    const wanted = foldName(candidate);
    if (Math.abs(wanted.length - typed.length) >= bound) continue;
    const slips = distance(typed, wanted);
    if (slips < bound) [best, bound] = [candidate, slips];
  }
  return best;
}

/** Makes `exclusivePaths`, `exclusive_paths`, `Exclusive-Paths` and `exclusive paths` one name. */
export function foldName(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/[\s_\p{Pd}\p{Cf}]/gu, '')
    .toLowerCase();
}

/** Other people's text inside a message: on one line, short, and without control characters. */
export function quoted(text: string): string {
  return `"${oneLine(text.length > 80 ? `${text.slice(0, 79)}…` : text)}"`;
}

/** Edit distance, in which swapping two neighbours is one slip. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number) => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}
