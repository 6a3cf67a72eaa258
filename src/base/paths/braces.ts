/** How many alternatives a pattern may stand for. A long one gets fewer, which bounds the memory that it takes. */
export function maxExpansions(pattern: string): number {
  return Math.min(MAX_EXPANSIONS, Math.floor(MAX_EXPANDED_LENGTH / pattern.length));
}

/** The alternatives that `{a,b}` and `{1..3}` stand for, or undefined when there are too many. */
export function expandBraces(pattern: string): string[] | undefined {
  if (!pattern.includes('{')) return [pattern];
  const expanded: string[] = [];
  const pending = [pattern];
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    const group = text.includes('{') ? firstGroup(text) : undefined;
    if (!group) {
      expanded.push(text);
      continue;
    }
    if (expanded.length + pending.length + group.choices.length > maxExpansions(pattern)) return undefined;
    for (const choice of group.choices.reverse()) {
      pending.push(text.slice(0, group.open) + choice + text.slice(group.close + 1));
    }
  }
  return expanded;
}

const MAX_EXPANSIONS = 1024;
const MAX_EXPANDED_LENGTH = 128 * 1024;

/** The leftmost pair of braces that offers a choice. Any other brace is a plain character, and so is `[,]`. */
function firstGroup(text: string): { open: number; close: number; choices: string[] } | undefined {
  const unclosed: number[][] = [];
  let first: { open: number; close: number; cuts: number[] } | undefined;
  for (const { 0: mark, index } of text.matchAll(/\[,\]|[{,}]/g)) {
    if (mark === '{') unclosed.push([index]);
    if (mark === ',') unclosed.at(-1)?.push(index);
    const cuts = mark === '}' ? unclosed.pop() : undefined;
    const open = cuts?.[0];
    if (!cuts || open === undefined || (first && first.open < open)) continue;
    if (cuts.length > 1 || NUMBER_RANGE.test(text.slice(open + 1, index))) first = { open, close: index, cuts };
  }
  if (!first) return undefined;
  const { open, close, cuts } = first;
  const choices = cuts.map((cut, i) => text.slice(cut + 1, cuts[i + 1] ?? close));
  return { open, close, choices: choices.length > 1 ? choices : numbers(text.slice(open + 1, close)) };
}

const NUMBER_RANGE = /^\d{1,15}\.\.\d{1,15}$/;

/** Lists at most one number more than the limit, which is enough to refuse the range. */
function numbers(range: string): string[] {
  const ends = range.split('..');
  const width = ends.some((end) => /^0\d/.test(end)) ? Math.max(...ends.map((end) => end.length)) : 0;
  const low = Math.min(...ends.map(Number));
  const length = Math.min(Math.max(...ends.map(Number)) - low, MAX_EXPANSIONS) + 1;
  return Array.from({ length }, (_, i) => String(low + i).padStart(width, '0'));
}
