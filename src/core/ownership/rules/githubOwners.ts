import { beneath, MAX_PATTERN_LENGTH } from '../../../base/paths/glob';
import { comparable } from '../../../base/paths/spelling';
import {
  ANY_CHARACTER,
  ANY_NAME,
  codePoint,
  type Segment,
  type Sequence,
  STAR,
  toSegment,
} from '../../../base/paths/steps';
import { CASE_SENSITIVE, indexPatterns, MAX_CODEOWNERS_BYTES, type PatternIndex, TOO_LONG } from './codeowners';

/** A CODEOWNERS file, read by GitHub's rules: the last rule that matches wins, and a bad line is skipped. */
export class GithubOwners {
  /** The first few. */
  readonly problems: { line: number; message: string }[] = [];
  private readonly rules: string[] = [];
  private readonly owners = new Map<number, readonly string[]>();
  private readonly index: PatternIndex;

  constructor(text: string) {
    const isTooLarge = text.length > MAX_CODEOWNERS_BYTES;
    if (isTooLarge) this.problems.push({ line: 1, message: TOO_LARGE });
    const patterns = [];
    for (const [index, line] of (isTooLarge ? [] : text.split(/\r\n|\r|\n/)).entries()) {
      const [pattern, ...owners] = words(line);
      if (pattern === undefined) continue;
      const message = ruleProblem(pattern, owners);
      if (message === undefined) {
        patterns.push(comparable(pattern, CASE_SENSITIVE));
        this.rules.push(line);
      } else if (this.problems.length < MOST_PROBLEMS) this.problems.push({ line: index + 1, message });
    }
    this.index = indexPatterns(patterns, parsePattern, text.length);
  }

  /** Empty where no rule matches, or where the last that does names nobody. */
  ownersOf(path: string): readonly string[] {
    let last = -1;
    for (const id of this.index.match(comparable(path, CASE_SENSITIVE))) last = Math.max(last, id);
    const owners = this.owners.get(last) ?? words(this.rules[last] ?? '').slice(1);
    this.owners.set(last, owners);
    return owners;
  }
}

const MOST_PROBLEMS = 100;
const TOO_LARGE = 'GitHub ignores a CODEOWNERS file over 3 MB, and so does Remit. Merge rules with wildcards.';
const OWNER = /^(?:@[\w.-]+(?:\/[\w.-]+)?|[^@,]+@[\w-]+\.[\w.-]+)$/;

/** The words before any comment. A backslash keeps the next character in its word, and a BOM counts as a space. */
function words(line: string): string[] {
  const found = line.match(/(?:\\.|\S){1,8192}/g) ?? [];
  const comment = found.findIndex((word) => word.startsWith('#'));
  return comment < 0 ? found : found.slice(0, comment);
}

function ruleProblem(pattern: string, owners: string[]): string | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return TOO_LONG;
  if (pattern.startsWith('!')) {
    return 'This rule is skipped: CODEOWNERS has no "!". To leave paths without an owner, list them with none.';
  }
  const stranger = owners.find((owner) => !OWNER.test(owner));
  if (stranger === undefined) return undefined;
  return (
    `This rule is skipped: ${JSON.stringify(stranger.slice(0, 60))} is not an owner. Write @user, @org/team or an ` +
    'email address, with spaces between owners and a backslash before any space in the path.'
  );
}

function parsePattern(pattern: string): Sequence<Segment> {
  const names = pattern.split('/').filter(Boolean);
  // GitHub matches nothing with a lone slash, and no path is without a name.
  if (names.length === 0) return [];
  const isAnchored = pattern.startsWith('/') || names.length > 1;
  const steps = (isAnchored ? names : ['**', ...names]).map(parseName);
  if (pattern.endsWith('/') || steps.at(-1) === STAR) return beneath(steps);
  return steps.at(-1) === ANY_NAME ? steps : [...steps, STAR];
}

/** Brackets and braces are plain characters here. */
function parseName(text: string): Segment | typeof STAR {
  if (text === '**') return STAR;
  if (!/[*?\\]/.test(text)) return text;
  const characters = (text.match(/\\?./gsu) ?? []).map((character) => {
    if (character === '*') return STAR;
    return character === '?' ? ANY_CHARACTER : codePoint(character.replace(/^\\(?=.)/s, ''));
  });
  return toSegment(text, characters);
}
