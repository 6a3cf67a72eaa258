// The state beside the ledger.
import path from 'node:path';
import { listFolder, parseStored, readText, statOf, TEMPORARY_SUFFIX } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { worktreesOf } from '../../../base/git/worktrees';
import { CACHE_FILE } from '../../../core/contracts/store/cache';

/** Folders in which every file with one of these endings is a single stored value. */
const FOLDERS = ['activity', 'baselines', 'installed', 'proposals', 'sessions', 'share'];
const STORED = /\.(json|binding|told)$/;
const ABANDONED_AFTER_MS = 3_600_000;

export function surveyLocalFiles(location: Location) {
  const { stateDir } = location;
  const own = [...worktreesOf(location)].map(({ localDir }) => localDir);
  const files = [
    ...[...new Set([stateDir, ...own])].flatMap((folder) => filesIn(folder, 0)),
    ...FOLDERS.flatMap((folder) => filesIn(path.join(stateDir, folder), 1)),
  ];
  return {
    /** The caches of earlier releases are never read, so they cannot be at fault. */
    damagedCaches: files.filter((file) => path.basename(file) === CACHE_FILE && !isJson(readText(file) ?? '')),
    damaged: files.filter((file) => {
      const text = STORED.test(file) ? readText(file) : undefined;
      return text !== undefined && !parseStored(text, file);
    }),
    /** What a killed writer had not yet given its real name. */
    abandoned: files.filter(
      (file) =>
        file.endsWith(TEMPORARY_SUFFIX) && Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > ABANDONED_AFTER_MS,
    ),
  };
}

function filesIn(folder: string, depth: number): string[] {
  return listFolder(folder).flatMap((name) => {
    const file = path.join(folder, name);
    if (!statOf(file)?.isDirectory()) return file;
    return depth > 0 ? filesIn(file, depth - 1) : [];
  });
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
