import { compile } from './glob';
import { covers } from './match';
import { comparable, type PathOptions } from './spelling';
import { SegmentTrie } from './trie';

/** Finds, among many lists of patterns, those that bear on a path. Results keep the order of the entries. */
export class PathIndex<T> {
  private readonly entries: { patterns: readonly string[]; value: T; hasExclusions: boolean }[];
  private readonly trie: SegmentTrie;

  constructor(
    entries: Iterable<{ patterns: readonly string[]; value: T }>,
    private readonly options: PathOptions,
  ) {
    this.entries = Array.from(entries, ({ patterns, value }) => ({
      patterns,
      value,
      hasExclusions: compile(patterns, options).excluded.length > 0,
    }));
    this.trie = new SegmentTrie(
      this.entries.flatMap(({ patterns }, id) =>
        compile(patterns, options).included.map(({ steps }) => ({ steps, id })),
      ),
    );
  }

  /** All that cover the path. */
  find(path: string): T[] {
    const found = [];
    for (const id of inOrder(this.trie.match(comparable(path, this.options)))) {
      const entry = this.entries[id];
      if (entry && (!entry.hasExclusions || covers(entry.patterns, path, this.options))) found.push(entry.value);
    }
    return found;
  }

  /** All that overlap the patterns, and perhaps some that do not. */
  near(patterns: readonly string[]): T[] {
    const folders = compile(patterns, this.options).included.map(({ steps }) => {
      const firstWildcard = steps.findIndex((step) => typeof step !== 'string');
      return steps.filter((step, i): step is string => i < firstWildcard).join('/');
    });
    const ids = [...new Set(folders)].flatMap((folder) => this.trie.within(folder));
    return inOrder(ids)
      .flatMap((id) => this.entries[id] ?? [])
      .map((entry) => entry.value);
  }
}

function inOrder(ids: number[]): number[] {
  return ids.length < 2 ? ids : [...new Set(ids)].sort((a, b) => a - b);
}
