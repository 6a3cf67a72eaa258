import { matchesName, matchesSequence, type Segment, type Sequence } from './steps';

const wordsOf = (text: string) => text.split(/[/.]/);

/**
 * For more patterns than a trie has room for. Each is filed under one of its plain words, and is compiled only while a
 * path with that word is looked up. Braces must be plain characters in them.
 */
export class WordIndex {
  private readonly ids = new Map<string, number[]>();

  constructor(
    private readonly patterns: readonly string[],
    private readonly compile: (pattern: string) => Sequence<Segment>,
  ) {
    const sizeOf = (word: string) => this.ids.get(word)?.length ?? 0;
    for (const [id, pattern] of patterns.entries()) {
      const plain = wordsOf(pattern.replace(/\[.*\]/s, '?')).filter((word) => /^[^*?\\]+$/.test(word));
      const [rarest = ''] = plain.sort((a, b) => sizeOf(a) - sizeOf(b));
      if (!this.ids.get(rarest)?.push(id)) this.ids.set(rarest, [id]);
    }
  }

  /** The positions of the patterns that match a path, in no order. */
  match(path: string): number[] {
    const names = path.split('/');
    return [...new Set(['', ...wordsOf(path)])]
      .flatMap((word) => this.ids.get(word) ?? [])
      .filter((id) => matchesSequence(this.compile(this.patterns[id] ?? ''), names, matchesName));
  }
}
