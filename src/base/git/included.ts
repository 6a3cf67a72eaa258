// The ignored files, such as `.env`, that `.worktreeinclude` asks for in every other worktree.
import fs from 'node:fs';
import path from 'node:path';
import { ifPresent, readText, statOf } from '../files/files';
import { foldersAbove } from '../paths/folders';
import { notIgnored } from './ignored';
import { gitDirOf, locate, type Location, pathFromRoot, realPath } from './location';
import { gitFields } from './run';
import { mainRootOf } from './worktrees';

const INCLUDE_FILE = '.worktreeinclude';
/** Installed packages have their own `.env` and `.npmrc`, which are meant only where the list names the folder. */
const INSTALLED = ['node_modules', '.venv', 'venv'];

export interface Included {
  /** The main checkout. */
  from: Location;
  files: string[];
}

/** Only files that git ignores both there and in `to`, so that none can enter a package. */
export async function includedFiles(location: Location, to: Location): Promise<Included> {
  const root = mainRootOf(location) ?? location.root;
  const list = readText(path.join(root, INCLUDE_FILE));
  const isHere = root === location.root;
  if (list === undefined || (!isHere && gitDirOf(root) === undefined)) return { from: location, files: [] };
  const from = isHere ? location : locate(root, location.trusted);
  const unmeant = INSTALLED.filter((name) => !list.includes(name));
  const named = await gitFields(from, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`]);
  const files = named.filter(
    (file) => !file.endsWith('/') && !file.split('/').some((name) => unmeant.includes(name)) && hasWayTo(to, file),
  );
  const exposed = new Set([...notIgnored(from, files), ...notIgnored(to, files)]);
  return { from, files: files.filter((file) => !exposed.has(file)) };
}

const lstat = (root: string, file: string) =>
  ifPresent(() => fs.lstatSync(path.join(root, file), { throwIfNoEntry: false }));

/** A link on the way would take the copy out of the worktree. */
const hasWayTo = ({ root }: Location, file: string) =>
  foldersAbove(file).every((folder) => lstat(root, folder)?.isDirectory() !== false) &&
  !lstat(root, file)?.isDirectory();

export function copyIncluded({ from, files }: Included, to: Location): void {
  for (const file of files) {
    const [source, copy] = [path.join(from.root, file), path.join(to.root, file)];
    const link = lstat(from.root, file)?.isSymbolicLink() ? fs.readlinkSync(source) : undefined;
    fs.mkdirSync(path.dirname(copy), { recursive: true });
    fs.rmSync(copy, { force: true });
    if (link !== undefined && !path.isAbsolute(link) && pathFromRoot(from, realPath(source)) !== undefined)
      fs.symlinkSync(link, copy);
    else if (statOf(source)?.isFile()) fs.copyFileSync(source, copy, fs.constants.COPYFILE_FICLONE);
  }
}
