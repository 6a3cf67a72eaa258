// What a git command would touch, as git itself tells it. `folder` is where the command runs.
import path from 'node:path';
import type { Location } from './location';
import { gitNow } from './run';

/** Pathspecs mean here what they mean to the user. */
const ask = (location: Location, folder: string, args: readonly string[]) =>
  gitNow(location, ['-C', folder, ...args], {
    env: { GIT_LITERAL_PATHSPECS: undefined },
    settings: { 'core.quotePath': 'false' },
  });

const fromRoot = ({ root }: Location, files: readonly string[]) => files.map((file) => path.join(root, file));

/** The uncommitted files that pathspecs match. These functions give absolute paths, or undefined where git cannot tell. */
export function matchingChanges(
  location: Location,
  folder: string,
  pathspecs: readonly string[],
): string[] | undefined {
  const output = ask(location, folder, ['status', '--porcelain', '-z', '-uall', '--no-renames', '--', ...pathspecs]);
  return output === undefined
    ? undefined
    : fromRoot(
        location,
        output.split('\0').flatMap((entry) => entry.slice(3) || []),
      );
}

/** The files and folders that `git clean` would remove. */
export function cleanedPaths(location: Location, folder: string, args: readonly string[]): string[] | undefined {
  const lines = ask(location, folder, ['clean', '--dry-run', ...args])?.match(/(?<=^Would remove ).*/gm) ?? [];
  // Git has no way to leave a name with a quote or a line end in it as it is.
  return lines.some((name) => name.startsWith('"')) ? undefined : lines.map((name) => path.resolve(folder, name));
}

export function patchedPaths(location: Location, folder: string, patches: readonly string[]): string[] | undefined {
  const output = ask(location, folder, ['apply', '--numstat', '-z', '--', ...patches]);
  return output === undefined
    ? undefined
    : fromRoot(
        location,
        output.split('\0').flatMap((entry) => entry.replace(/^\S+\t\S+\t/, '') || []),
      );
}

export function filesEndingIn(location: Location, folder: string, ending: string): string[] {
  const names = ask(location, folder, [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    `*/${ending.replace(/[*?[]/g, '\\$&')}`,
  ]);
  return (names ?? '').split('\0').flatMap((name) => (name ? path.resolve(folder, name) : []));
}

/** What `git checkout NAME` takes the name for. One that git does not know yet counts as a revision. */
export function meaningOf(location: Location, folder: string, name: string): 'current' | 'revision' | 'path' {
  if (name === 'HEAD' || name === '@') return 'current';
  const refs = name.startsWith('-')
    ? ''
    : ask(location, folder, ['rev-parse', '--symbolic-full-name', 'HEAD', name, '--']);
  const [current, named] = refs?.split('\n') ?? [];
  if (refs !== undefined) return named === current && refs !== '' ? 'current' : 'revision';
  return ask(location, folder, ['ls-files', '--error-unmatch', '--with-tree=HEAD', '--', name]) === undefined
    ? 'revision'
    : 'path';
}
