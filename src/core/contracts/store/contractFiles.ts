import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, statOf } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { covers } from '../../../base/paths/match';
import { TASKS_FOLDER } from '../rules/types';

const CONTRACT_FILE = /\.(ya?ml|json|md)$/i;
const NEVER_SEARCHED = new Set(['.git', 'node_modules']);

/** The files that may hold contracts, sorted, and the folders that were searched for them. All are from the root. */
export function findContractFiles(
  location: Location,
  patterns: readonly string[],
): { files: string[]; folders: string[] } {
  const files = new Set<string>();
  const folders = new Set<string>();

  function search(folder: string, depth: number, wanted: (file: string) => boolean): void {
    folders.add(folder);
    const entries = ifPresent(() => fs.readdirSync(path.join(location.root, folder), { withFileTypes: true })) ?? [];
    for (const entry of entries) {
      const file = folder ? `${folder}/${entry.name}` : entry.name;
      if (!entry.isDirectory()) {
        // Editors and macOS leave lock and resource files beside the real ones.
        if (CONTRACT_FILE.test(file) && !/^\.[#_]/.test(entry.name) && wanted(file)) files.add(file);
      } else if (depth > 1 && !NEVER_SEARCHED.has(entry.name) && !statOf(path.join(location.root, file, '.git'))) {
        search(file, depth - 1, wanted);
      }
    }
  }

  search(TASKS_FOLDER, Infinity, () => true);
  for (const pattern of patterns.filter((text) => !text.startsWith('!'))) {
    const segments = pattern.split('/').filter(Boolean);
    const firstWild = segments.findIndex((segment) => /[*?[{]/.test(segment));
    const endsInFile = CONTRACT_FILE.test(pattern);
    const start = segments.slice(0, firstWild >= 0 ? firstWild : endsInFile ? -1 : undefined);
    const depth = pattern.includes('**') || !endsInFile ? Infinity : segments.length - start.length;
    search(start.join('/'), depth, (file) => covers(patterns, file, location));
  }
  return { files: [...files].sort(), folders: [...folders] };
}
