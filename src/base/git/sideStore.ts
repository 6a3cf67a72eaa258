// The shared ledger's commits. They are kept apart from the user's objects and under no ref, so that neither
// `git log --all` nor `git gc` meets them. The store is a cache: a fetch fills it again.
import fs from 'node:fs';
import path from 'node:path';
import { listFolder, replaceFile, statOf } from '../files/files';
import type { Location } from './location';
import { git, gitBytes, REMIT_IDENTITY, runGit } from './run';

const objectsDir = (location: Location) => path.join(teamDir(location), 'objects');

/** The environment in which git runs in the user's repository, but writes its objects to the store. */
export function storeEnvironment(location: Location): Record<string, string> {
  const objects = objectsDir(location);
  const alternates = path.join(objects, 'info', 'alternates');
  if (!statOf(alternates)) {
    fs.mkdirSync(path.join(objects, 'pack'), { recursive: true });
    replaceFile(alternates, '../../../objects\n');
  }
  return { GIT_OBJECT_DIRECTORY: objects };
}

/** A partial clone would otherwise ask its remote for an object that is missing. */
const offline = (location: Location, input?: string | Uint8Array) => ({
  env: { ...storeEnvironment(location), ...REMIT_IDENTITY, GIT_ALLOW_PROTOCOL: 'none' },
  input,
});

export const hasCommit = async (location: Location, commit: string): Promise<boolean> =>
  (await runGit(location, ['cat-file', '-e', commit], offline(location))).code === 0;

/** A commit holds only the files of its own push, so its cost does not grow with the history. */
export async function writeCommit(
  location: Location,
  parent: string | undefined,
  files: ReadonlyMap<string, string | Uint8Array>,
): Promise<string> {
  let entries = '';
  for (const [name, content] of files) {
    const blob = await git(location, ['hash-object', '-w', '--no-filters', '--stdin'], offline(location, content));
    entries += `100644 blob ${blob}\t${name}\n`;
  }
  const tree = await git(location, ['mktree'], offline(location, entries));
  const parents = parent === undefined ? [] : ['-p', parent];
  return git(location, ['commit-tree', '--no-gpg-sign', '-m', 'Remit ledger', ...parents, tree], offline(location));
}

/** The commits after `from` up to `tip`, oldest first. Undefined when `tip` does not continue `from`. */
export async function commitsAfter(
  location: Location,
  from: string | undefined,
  tip: string,
): Promise<string[] | undefined> {
  if (from === tip) return [];
  const range = from === undefined ? [tip] : [tip, `^${from}`];
  const args = ['rev-list', '--ignore-missing', '--first-parent', '--parents', '--reverse', ...range, '--'];
  const rows = (await git(location, args, offline(location))).split('\n').map((row) => row.split(' '));
  return rows[0]?.[0] && rows[0][1] === from ? rows.map(([commit = '']) => commit) : undefined;
}

/** The content of each `commit:name`; undefined where that is no file. */
export async function readFiles(location: Location, names: readonly string[]): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  const output = await gitBytes(location, ['cat-file', '--batch'], offline(location, `${names.join('\n')}\n`));
  let at = 0;
  return names.map(() => {
    const end = output.indexOf('\n', at);
    const [, type, size] = output.toString('latin1', at, end).split(' ');
    at = end + 1;
    if (size === undefined) return undefined;
    const content = output.subarray(at, at + Number(size));
    at += content.length + 1;
    return type === 'blob' ? content : undefined;
  });
}

/** One of git's 256 folders of loose objects stands for all, so this is about a thousand objects. */
const PACK_AT = 4;

/** Packs the loose objects once there are many. */
export async function tidyStore(location: Location): Promise<void> {
  const objects = objectsDir(location);
  if (listFolder(path.join(objects, '00')).length < PACK_AT) return;
  const loose = listFolder(objects)
    .flatMap((folder) => listFolder(path.join(objects, folder)).map((name) => folder + name))
    .filter((name) => /^[0-9a-f]{40,}$/.test(name));
  // A failure only leaves the objects loose.
  const args = ['pack-objects', '--quiet', path.join(objects, 'pack', 'pack')];
  await runGit(location, args, offline(location, `${loose.join('\n')}\n`));
  await runGit(location, ['prune-packed', '--quiet'], offline(location));
}

export const teamDir = ({ stateDir }: Location): string => path.join(stateDir, 'share');
