import path from 'node:path';
import type { DiskFacts } from '../model/paths/overlap';
import { plainNames } from '../model/paths/patterns';
import { statOf } from './files';
import type { Location } from './location';

/** Notes which plain names are files and which are folders, looking at each list of patterns once. */
export function diskNotes({ root }: Location): (lists: Iterable<readonly string[]>) => DiskFacts {
  const facts = new Map<string, 'file' | 'folder'>();
  const noted = new WeakSet<readonly string[]>();
  return (lists) => {
    for (const patterns of lists) {
      if (noted.has(patterns)) continue;
      noted.add(patterns);
      for (const name of plainNames(patterns)) {
        const stats = statOf(path.join(root, name));
        if (stats) facts.set(name, stats.isDirectory() ? 'folder' : 'file');
      }
    }
    return facts;
  };
}
