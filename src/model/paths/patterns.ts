import { MAX_EXPANSIONS, expandBraces } from './braces';
import { MAX_PATTERN_LENGTH, compile, parseSegment, type Glob } from './glob';
import { MISREAD_START, normalizePattern } from './spelling';
import { STAR } from './steps';

export { normalizePattern, type PathOptions } from './spelling';

const MAX_WILDCARDS = 64;

/** Why a pattern cannot be used, and how to mend it. */
export function patternProblem(pattern: string): string | undefined {
  const shown = JSON.stringify(pattern.length > 60 ? `${pattern.slice(0, 60)}…` : pattern);
  const body = normalizePattern(pattern).replace(/^!/, '');
  if (body.length > MAX_PATTERN_LENGTH) {
    return `${shown} is longer than ${MAX_PATTERN_LENGTH} characters. Split it into several patterns.`;
  }
  if (body.trim() === '') return `${shown} names no path. Write a file, a folder or a pattern, or remove it.`;
  if (body.includes('\0')) return `${shown} holds a NUL character, which no path can. Remove that character.`;
  if (body.startsWith('!')) {
    return `${shown} starts with "!" twice. Write one to take paths out, or "./!" for a name that starts with "!".`;
  }
  const expanded = expandBraces(body);
  if (!expanded) {
    return `${shown} has braces that stand for more than ${MAX_EXPANSIONS} patterns. Use "*", or name the folder.`;
  }
  if (expanded.some(leavesRoot)) {
    return `${shown} leaves the repository. Write a path from the repository's root, such as "src/cart/".`;
  }
  if (expanded.some((text) => text.split('/').includes('..'))) {
    return `${shown} goes through "..". Write the path straight from the repository's root.`;
  }
  if (expanded.some((text) => text.split(/\*+/).length - 1 > MAX_WILDCARDS)) {
    return `${shown} has more than ${MAX_WILDCARDS} "*" wildcards. Use fewer, or name the folder.`;
  }
  return undefined;
}

/** A pattern that covers this real path and what lies beneath it, whatever characters it has. */
export function literalPattern(path: string): string {
  const pattern = path.normalize('NFC').split('/').map(literalSegment).join('/');
  if (pattern === '') return '**';
  return MISREAD_START.test(pattern) ? `./${pattern}` : pattern;
}

/** The paths whose kind on disk bears on an overlap with these patterns. */
export function plainNames(patterns: readonly string[]): string[] {
  return [...new Set(compile(patterns, { ignoreCase: false }).included.flatMap((glob) => plainName(glob) ?? []))];
}

/** The path on disk that tells whether a glob ends in a file or a folder, or whether its unlikely name exists. */
export function plainName({ steps, unlikely }: Glob): string | undefined {
  const names = steps.filter((step) => step !== STAR);
  const plain = unlikely ? names.slice(0, names.findIndex(hasBracket) + 1) : names;
  if (!plain.every((name) => typeof name === 'string')) return undefined;
  return plain.length === 0 || (unlikely && plain.some((name) => /[*?]/.test(name))) ? undefined : plain.join('/');
}

function hasBracket(name: unknown): boolean {
  return typeof name === 'string' && /[[{]/.test(name);
}

function leavesRoot(pattern: string): boolean {
  let depth = 0;
  const names = pattern.split('/').filter((name) => name !== '.');
  return /^(?:~|[a-z]:)\//i.test(pattern) || names.some((name) => (depth += name === '..' ? -1 : 1) < 0);
}

function literalSegment(name: string): string {
  if (parseSegment(name) === name && !/\\|\{.*(?:,|\.\.)|\{[^}]*$/s.test(name)) return name;
  const escaped = name
    .replace(/[*?[]|(?<=.)\{/gs, '[$&]')
    .replace(/,|\.(?=\.)/g, name.startsWith('{') ? '[$&]' : '$&')
    .replaceAll('\\', '?');
  // Brackets escape nothing in a segment that counts as a plain name, but there the name matches its own spelling.
  return parseSegment(escaped) === escaped ? name : escaped;
}
