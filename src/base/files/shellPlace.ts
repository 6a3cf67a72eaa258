// This machine, as a shell line sees it.
import fs from 'node:fs';
import path from 'node:path';
import { nearestRoot } from '../git/location';
import { parseSegment } from '../paths/glob';
import { matchesName } from '../paths/steps';
import { homeFolder } from '../processes/environment';
import { isRead, type ShellPlace, UNREAD, windowsPath } from '../text/shell/command';
import { listFolder, statOf } from './files';

export const shellPlace: ShellPlace = {
  get home() {
    return homeFolder();
  },
  temporary: path.resolve('/remit-temporary-folder'),
  resolve(folder, spelled) {
    const given = nativePath(spelled.replaceAll('\\', '/'));
    if (!isRead(given) || !(isRead(folder) || path.isAbsolute(given))) return UNREAD;
    const absolute = path.resolve(folder, given);
    return mayLookAt(absolute) ? absolute : UNREAD;
  },
  rootOf: nearestRoot,
  isFolder: (folder) => statOf(folder)?.isDirectory() === true,
};

/** A command behind `sudo` may name what this user cannot see. */
function mayLookAt(file: string): boolean {
  try {
    if (statOf(file)?.isDirectory()) fs.accessSync(file, fs.constants.R_OK | fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export const nativePath = (spelled: string): string => (process.platform === 'win32' ? windowsPath(spelled) : spelled);

const MOST_MATCHES = 10_000;

/** The names that a shell puts in the place of a word with wildcards. Where there are none, it leaves the word. */
export function expandWildcards(folder: string, word: string): string[] {
  const matches = word.split(/[\\/]/).reduce<string[]>(
    (parents, segment, index) =>
      parents
        .flatMap((parent) => {
          const above = index === 0 ? '' : `${parent}/`;
          if (!/[*?[]/.test(segment)) return above + segment;
          const pattern = parseSegment(segment);
          const listed = shellPlace.resolve(folder, above);
          return (isRead(listed) ? listFolder(listed) : [])
            .filter((name) => matchesName(pattern, name) && (segment.startsWith('.') || !name.startsWith('.')))
            .map((name) => above + name);
        })
        .slice(0, MOST_MATCHES),
    [''],
  );
  const present = matches.filter((match) => fs.existsSync(shellPlace.resolve(folder, match)));
  return present.length > 0 ? present : [word];
}
