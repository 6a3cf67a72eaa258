import fs from 'node:fs';
import path from 'node:path';
import { ifPresent } from '../files/files';
import type { Location } from './location';
import { gitFields } from './run';

const NOT_SOURCE = /(^|\/)(node_modules|\.venv|__pycache__|\.git|\.remit\/(local|out))$/;

/** The files that git tracks or would add, beneath a folder that ends in a slash. It works without git too. */
export async function listPaths(location: Location, folder = ''): Promise<string[]> {
  return location.kind === 'plain' || !location.trusted ? walk(location.root, folder) : listWithGit(location, folder);
}

/** In a folder without git, this needs the private repository of its first claim. */
export function listWithGit(location: Location, folder = ''): Promise<string[]> {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--deduplicate'];
  return gitFields(location, folder ? [...args, '--', folder] : args);
}

function walk(root: string, folder: string): string[] {
  const entries = ifPresent(() => fs.readdirSync(path.join(root, folder), { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const file = folder + entry.name;
    if (NOT_SOURCE.test(file)) return [];
    return entry.isDirectory() ? walk(root, `${file}/`) : file;
  });
}
