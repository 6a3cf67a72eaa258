import { covers } from './match';
import { comparable, type PathOptions, prefixes } from './spelling';

/** Finds what `PathIndex` does, more slowly, but compiles a list only when a path starts as one of its patterns does. */
export class PrefixIndex<T> {
  private readonly byPrefix = new Map<string, number[]>();

  constructor(
    private readonly entries: readonly { patterns: readonly string[]; value: T }[],
    private readonly options: PathOptions,
  ) {
    entries.forEach(({ patterns }, id) => {
      for (const prefix of prefixes(patterns)) {
        const ids = this.byPrefix.get(prefix);
        if (ids) ids.push(id);
        else this.byPrefix.set(prefix, [id]);
      }
    });
  }

  /** All that cover the path, in the order of the entries. */
  find(path: string): T[] {
    const text = comparable(path, this.options).toLowerCase();
    const ids = new Set<number>();
    for (let end = 0; end <= text.length; end++) this.byPrefix.get(text.slice(0, end))?.forEach((id) => ids.add(id));
    return [...ids]
      .sort((a, b) => a - b)
      .flatMap((id) => this.entries[id] ?? [])
      .filter(({ patterns }) => covers(patterns, path, this.options))
      .map(({ value }) => value);
  }
}
