import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../base/errors';
import { ifPresent, statOf } from '../base/files/files';
import { locate, pathFromRoot, realPath } from '../base/git/location';
import { filesEndingIn } from '../base/git/reach';
import type { Location } from './snapshot';

export { nativePath, shellPlace } from '../base/files/shellPlace';
export { realPath } from '../base/git/location';
export { fileAt } from '../base/git/blobs';

/** An absolute path as a path from the root; undefined when its real path lies outside the worktree. */
export const pathIn = (location: Location, file: string): string | undefined => pathFromRoot(location, realPath(file));

/** As `pathIn`, for a link itself instead of what it leads to. */
export const linkIn = (location: Location, file: string): string | undefined =>
  pathFromRoot(location, path.join(realPath(path.dirname(file)), path.basename(file)));

export const isLink = (file: string): boolean =>
  ifPresent(() => fs.lstatSync(file, { throwIfNoEntry: false }))?.isSymbolicLink() === true;

export const isLinkToFile = (file: string): boolean => isLink(file) && statOf(file)?.isDirectory() !== true;

/** The one file of the worktree whose path ends in `ending`. */
export function fileEndingIn(folder: string, ending: string): string | undefined {
  const location = locate(folder);
  const [only, other] = location.kind === 'plain' ? [] : filesEndingIn(location, folder, ending);
  return other === undefined ? only : undefined;
}

export function requirePathIn(location: Location, file: string): string {
  const inside = pathIn(location, file);
  if (inside === undefined)
    throw new RemitError(
      'input',
      'path_outside_repository',
      `${file} is outside ${location.root}. Name a path inside it.`,
    );
  return inside;
}

/** `file` is from the root. */
export const isFolder = ({ root }: Location, file: string): boolean =>
  statOf(path.join(root, file))?.isDirectory() === true;

export const exists = ({ root }: Location, file: string): boolean => statOf(path.join(root, file)) !== undefined;

const MOST_FILES_LISTED = 2000;

/** The file itself, or the first files beneath a folder, as absolute paths. */
export function filesAt(file: string, found: string[] = []): string[] {
  if (!ifPresent(() => fs.lstatSync(file, { throwIfNoEntry: false }))?.isDirectory()) found.push(file);
  else {
    for (const name of fs.readdirSync(file)) {
      if (found.length < MOST_FILES_LISTED && name !== '.git' && name !== 'node_modules')
        filesAt(path.join(file, name), found);
    }
  }
  return found;
}
