import path from 'node:path';
import type { DiskFacts } from '../model/paths/overlap';
import { plainNames } from '../model/paths/patterns';
import { statOf } from './files';
import type { Location } from './location';

/** Notes which plain names are files and which are folders, looking at each list of patterns once. */
export function diskNotes({ root }: Location): (lists: Iterable<readonly string[]>) => DiskFacts {
  let facts: DiskFacts = new Map();
  const noted = new WeakSet<readonly string[]>();
  return (lists) => {
    const news: [string, 'file' | 'folder'][] = [];
    for (const patterns of lists) {
      if (noted.has(patterns)) continue;
      noted.add(patterns);
      for (const name of plainNames(patterns)) {
        const stats = statOf(path.join(root, name));
        if (stats && !facts.has(name)) news.push([name, stats.isDirectory() ? 'folder' : 'file']);
      }
    }
    // The path rules cache by the map's identity, so one that was handed out never changes.
    if (news.length > 0) facts = new Map([...facts, ...news]);
    return facts;
  };
}
