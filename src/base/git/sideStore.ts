// The shared ledger's commits. They are kept apart from the user's objects and under no ref, so that neither
// `git log --all` nor `git gc` meets them. The store is a cache: a fetch fills it again.
import fs from 'node:fs';
import path from 'node:path';
import { listFolder, replaceFile, statOf } from '../files/files';
import { readBlobs, writeBlob } from './blobs';
import { commitTree, hasObject } from './history';
import type { Location } from './location';
import { git, runGit, withOptions } from './run';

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
const inStore = (location: Location) =>
  withOptions(location, { env: { ...storeEnvironment(location), GIT_ALLOW_PROTOCOL: 'none' } });

export const hasCommit = (location: Location, commit: string): Promise<boolean> => hasObject(inStore(location), commit);

/** A commit holds only the files of its own push, so its cost does not grow with the history. */
export async function writeCommit(
  location: Location,
  parent: string | undefined,
  files: ReadonlyMap<string, string | Uint8Array>,
): Promise<string> {
  const store = inStore(location);
  let input = '';
  for (const [name, content] of files) input += `100644 blob ${await writeBlob(store, content)}\t${name}\n`;
  return commitTree(store, await git(store, ['mktree'], { input }), parent, 'Remit ledger\n');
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
  const rows = (await git(inStore(location), args)).split('\n').map((row) => row.split(' '));
  return rows[0]?.[0] && rows[0][1] === from ? rows.map(([commit = '']) => commit) : undefined;
}

/** The content of each `commit:name`; undefined where that is no file. */
export const readFiles = (location: Location, names: readonly string[]): Promise<(Buffer | undefined)[]> =>
  readBlobs(inStore(location), names);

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
  await runGit(inStore(location), args, { input: `${loose.join('\n')}\n` });
  await runGit(inStore(location), ['prune-packed', '--quiet']);
}

export const teamDir = ({ stateDir }: Location): string => path.join(stateDir, 'share');
