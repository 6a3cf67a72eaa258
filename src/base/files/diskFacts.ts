import path from 'node:path';
import type { Location } from '../git/location';
import type { DiskFacts } from '../paths/overlap';
import { statOf } from './files';

/** Tells which paths are files and which are folders. It looks at each once, when it is first asked. */
export function diskFacts({ root }: Location): DiskFacts {
  const known = new Map<string, ReturnType<DiskFacts['get']>>();
  return {
    get(name) {
      if (!known.has(name)) {
        const stats = statOf(path.join(root, name));
        known.set(name, stats && (stats.isDirectory() ? 'folder' : 'file'));
      }
      return known.get(name);
    },
  };
}
