import { expandBraces } from './braces';
import { comparable, normalizePattern, type PathOptions, toNfc } from './spelling';
import {
  ANY_CHARACTER,
  ANY_NAME,
  type Character,
  codePoint,
  type Segment,
  type Sequence,
  STAR,
  toSegment,
} from './steps';

export const MAX_PATTERN_LENGTH = 4096;

/** A list of patterns, compiled. It covers the paths that match one of `included` and none of `excluded`. */
export interface Globs {
  included: readonly Glob[];
  excluded: readonly Glob[];
}

/** One alternative of a pattern. */
export interface Glob {
  /** They end in a name and a star where the pattern ends in a plain name, which may be a file or a folder. */
  steps: Sequence<Segment>;
  /** Set where it reads `{a,b}` or `[0-9]` as a name, which hardly any file has. */
  unlikely?: true;
}

/** Compiles each array once, so a list must not be changed after its first use. */
export function compile(patterns: readonly string[], options: PathOptions): Globs {
  const cache = options.ignoreCase ? compiledFolded : compiledExact;
  const known = cache.get(patterns);
  if (known) return known;
  const globs = { included: [] as Glob[], excluded: [] as Glob[] };
  for (const text of patterns) {
    const pattern = comparable(normalizePattern(text), options);
    if (pattern.startsWith('!')) globs.excluded.push(...(alternatives(pattern.slice(1)) ?? []));
    else globs.included.push(...(alternatives(pattern) ?? [enclosingFolder(pattern)]));
  }
  cache.set(patterns, globs);
  return globs;
}

/** The steps for all that lies beneath a folder. */
export function beneath(folder: Sequence<Segment>): Sequence<Segment> {
  return [...folder.slice(0, folder.findLastIndex((step) => step !== STAR) + 1), ANY_NAME, STAR];
}

/** Whether a segment's brackets may well be part of a real name, as in `post-[id].tsx` or `scan[1].png`. */
export function looksLikeName(text: string): boolean {
  return !/[*?{]|\[\W|\[[^\]]*-/.test(text);
}

export function parseSegment(text: string): Segment {
  if (!/[*?[]/.test(text) || (text.startsWith('[') && !/[*?]|\d-\d/.test(text))) return text;
  const segment = parsedSegments.get(text) ?? toSegment(text, (text.match(CHARACTER) ?? []).map(parseCharacter));
  if (parsedSegments.size >= MAX_REMEMBERED_SEGMENTS) parsedSegments.clear();
  parsedSegments.set(text, segment);
  return segment;
}

/** Contracts repeat a few wildcards, such as `*.test.ts`, many times over. */
const parsedSegments = new Map<string, Segment>();
const MAX_REMEMBERED_SEGMENTS = 256;
const compiledExact = new WeakMap<readonly string[], Globs>();
const compiledFolded = new WeakMap<readonly string[], Globs>();

/** A class, in which `]` may come first, or else one character. */
const CHARACTER = /\[(?:[!^]|(?![!^])).[^\]]*\]|./gsu;

/** Undefined for a pattern past the limits. */
function alternatives(pattern: string): Glob[] | undefined {
  const expanded = pattern.length > MAX_PATTERN_LENGTH ? undefined : expandBraces(pattern);
  if (!expanded) return undefined;
  const globs: Glob[] = expanded.filter(Boolean).map((text) => ({ steps: parseSteps(toNfc(text), parseSegment) }));
  if (!/[[{]/.test(pattern)) return globs;
  const special = pattern.split('/').filter((text) => /[[{]/.test(text));
  if (expanded[0] !== pattern || special.some((text) => parseSegment(text) !== text)) {
    const steps = parseSteps(pattern, (text) => (special.includes(text) ? text : parseSegment(text)));
    globs.push(special.every(looksLikeName) ? { steps } : { steps, unlikely: true });
  }
  return globs;
}

/** A pattern past the limits is refused where it is read. Should one get here, it holds too much, never too little. */
function enclosingFolder(pattern: string): Glob {
  const folders = pattern.slice(0, MAX_PATTERN_LENGTH).replace(/[*?[{].*/s, '');
  return { steps: parseSteps(`${folders.slice(0, folders.lastIndexOf('/') + 1)}**`, parseSegment) };
}

function parseSteps(pattern: string, parse: (text: string) => Segment): Sequence<Segment> {
  const steps = pattern
    .split('/')
    .filter((text) => text !== '' && text !== '.')
    .map((text) => (text === '**' ? STAR : parse(text)));
  const last = steps.at(-1) ?? STAR;
  if (last === STAR || pattern.endsWith('/')) return beneath(steps);
  return typeof last === 'string' ? [...steps, STAR] : steps;
}

function parseCharacter(text: string): Character | typeof STAR {
  if (text === '*') return STAR;
  if (text === '?') return ANY_CHARACTER;
  if (text === '[' || !text.startsWith('[')) return codePoint(text);
  if (/^\[[*?[,.]\]$/.test(text)) return text.charCodeAt(1);
  const negated = /^.[!^]/.test(text);
  const members = text.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu);
  return { negated, ranges: Array.from(members, ([, low = '', high = low]) => [codePoint(low), codePoint(high)]) };
}
