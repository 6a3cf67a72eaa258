// What GitHub's and GitLab's CODEOWNERS have in common: where the file lies, and how its patterns are looked up.
import { MAX_PATTERN_LENGTH } from '../../../base/paths/glob';
import type { Segment, Sequence } from '../../../base/paths/steps';
import { SegmentTrie } from '../../../base/paths/trie';
import { WordIndex } from '../../../base/paths/wordIndex';

/** GitHub looks at the first three and GitLab at the last three, in this order. Only the first that exists counts. */
export const CODEOWNERS_FILES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'] as const;
/** GitHub ignores a larger file. */
export const MAX_CODEOWNERS_BYTES = 3 * 1024 * 1024;
/** Both compare case on every platform. */
export const CASE_SENSITIVE = { ignoreCase: false };
export const TOO_LONG = `This rule is skipped: its pattern is longer than ${MAX_PATTERN_LENGTH} characters. Shorten it.`;

export type Forge = 'github' | 'gitlab';

/** Whose rules a file follows, by its folder or else by the repository's CI. Undefined where only its text can tell. */
export function forgeByPlace(file: string, exists: (path: string) => boolean): Forge | undefined {
  if (file.startsWith('.github/')) return 'github';
  if (file.startsWith('.gitlab/')) return 'gitlab';
  const onGitlab = exists('.gitlab-ci.yml');
  if (onGitlab === exists('.github/workflows')) return undefined;
  return onGitlab ? 'gitlab' : 'github';
}

export interface PatternIndex {
  /** The positions of the patterns that match, in no order. */
  match(path: string): number[];
}

/** A trie answers fastest, but can take 200 times the memory of its text. */
const MAX_TRIE_LENGTH = 256 * 1024;

export function indexPatterns(
  patterns: readonly string[],
  parse: (pattern: string) => Sequence<Segment>,
  textLength: number,
): PatternIndex {
  return textLength > MAX_TRIE_LENGTH
    ? new WordIndex(patterns, parse)
    : new SegmentTrie(patterns.map((pattern, id) => ({ steps: parse(pattern), id })));
}
