/** Any run of items, even an empty one: `*` among the characters of a name, `**` among the names of a path. */
export const STAR = null;

/** What one item after another must be. Names and paths are both matched this way. */
export type Sequence<Test> = readonly (Test | typeof STAR)[];

/** One name of a path: exactly this one, or any that a wildcard matches. */
export type Segment = string | Wildcard;

export interface Wildcard {
  /** As written. A name spelt the same always matches. */
  text: string;
  characters: Sequence<Character>;
  /** Every match starts with `head` and ends with `tail`. */
  head: string;
  tail: string;
}

/** One character of a name: exactly this code point, or any of a class. */
export type Character = number | { negated: boolean; ranges: readonly (readonly [number, number])[] };

export const ANY_CHARACTER: Character = { negated: true, ranges: [] };
export const ANY_NAME: Wildcard = { text: '*', characters: [STAR], head: '', tail: '' };

/** The segment that is written as `text` and made of `characters`. */
export function toSegment(text: string, characters: Sequence<Character>): Segment {
  if (characters.every((character) => typeof character === 'number')) {
    return characters.map((code) => String.fromCodePoint(code)).join('');
  }
  if (characters.every((character) => character === STAR)) return ANY_NAME;
  const runs = text.split(/[*?[\]\\]/);
  return { text, characters, head: runs[0] ?? '', tail: runs.at(-1) ?? '' };
}

export function matchesName(segment: Segment, name: string): boolean {
  if (typeof segment === 'string') return segment === name;
  const { text, characters, head, tail } = segment;
  if (!name.startsWith(head) || !name.endsWith(tail)) return false;
  const isOneStar = text.length === head.length + tail.length + 1 && text[head.length] === '*';
  if (isOneStar) return name.length >= head.length + tail.length;
  return name === text || matchesSequence(characters, codePoints(name), matchesCharacter);
}

export function matchesCharacter(character: Character, code: number): boolean {
  if (typeof character === 'number') return character === code;
  return character.ranges.some(([low, high]) => low <= code && code <= high) !== character.negated;
}

/** Only the latest star is ever retried, so the time is at most the product of the two lengths. */
export function matchesSequence<Test, Item>(
  sequence: Sequence<Test>,
  items: readonly Item[],
  matches: (test: Test, item: Item) => boolean,
): boolean {
  let step = 0;
  let afterStar = -1;
  let retryFrom = 0;
  for (let index = 0, item = items[0]; item !== undefined; item = items[index]) {
    const test = sequence[step];
    if (test === STAR) {
      afterStar = ++step;
      retryFrom = index;
    } else if (test !== undefined && matches(test, item)) {
      step++;
      index++;
    } else if (afterStar >= 0) {
      step = afterStar;
      index = ++retryFrom;
    } else {
      return false;
    }
  }
  while (sequence[step] === STAR) step++;
  return step === sequence.length;
}

export function codePoints(text: string): number[] {
  const codes = [];
  for (const character of text) codes.push(codePoint(character));
  return codes;
}

export function codePoint(character: string): number {
  return character.codePointAt(0) ?? 0;
}
