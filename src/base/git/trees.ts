// Git trees as values. Nothing here touches a worktree, an index of the user's or a ref.
import fs from 'node:fs';
import path from 'node:path';
import type { Merged } from '../text/merged';
import type { Location } from './location';
import { git, gitFailure, gitFields, REMIT_IDENTITY, runGit } from './run';
import { diffTrees, type TreeChange, withTemporaryIndex } from './status';

/** A mode of zeros takes the path out. */
export type TreeEntry = Pick<TreeChange, 'path' | 'mode' | 'oid'>;

export const absent = (file: string, likeId: string): TreeEntry => ({
  path: file,
  mode: '0',
  oid: '0'.repeat(likeId.length),
});

export async function treeOf(location: Location, revision: string): Promise<string | undefined> {
  const { code, stdout } = await runGit(location, ['rev-parse', '--quiet', '--verify', `${revision}^{tree}`]);
  return code === 0 ? stdout.toString().trim() : undefined;
}

export async function isAncestor(location: Location, commit: string, of: string): Promise<boolean> {
  return (await runGit(location, ['merge-base', '--is-ancestor', commit, of])).code === 0;
}

export async function entriesIn(location: Location, tree: string, under: readonly string[] = []): Promise<TreeEntry[]> {
  return (await gitFields(location, ['ls-tree', '-r', '-z', tree, '--', ...under])).map((line) => {
    const [mode = '', , oid = ''] = line.split(/[ \t]/, 3);
    return { mode, oid, path: line.slice(line.indexOf('\t') + 1) };
  });
}

/** The contents of blobs, in their order, for the price of one process. */
export async function readBlobs(location: Location, oids: readonly string[]): Promise<Buffer[]> {
  if (oids.length === 0) return [];
  const result = await runGit(location, ['cat-file', '--batch'], { input: `${oids.join('\n')}\n` });
  if (result.code !== 0) throw gitFailure(location, ['cat-file'], result);
  let at = 0;
  return oids.map(() => {
    const start = result.stdout.indexOf('\n', at) + 1;
    const end = start + Number(result.stdout.toString('latin1', at, start).split(' ')[2]);
    at = end + 1;
    return result.stdout.subarray(start, end);
  });
}

export const changedPaths = async (location: Location, from: string, to: string): Promise<string[]> =>
  (await diffTrees(location, from, to)).map((change) => change.path);

/** `tree` with these entries, and with the files `fromDisk` as the worktree has them. */
export async function withEntries(
  location: Location,
  tree: string,
  entries: readonly TreeEntry[],
  fromDisk: readonly string[] = [],
): Promise<string> {
  if (entries.length + fromDisk.length === 0) return tree;
  return withTemporaryIndex(async (env) => {
    const update = (args: string[], records: readonly string[]) =>
      git(location, ['update-index', '--add', '--replace', '-z', ...args], { env, input: `${records.join('\0')}\0` });
    await git(location, ['read-tree', tree], { env });
    const lines = entries.map(({ mode, oid, path: file }) => `${mode} ${oid}\t${file}`);
    if (lines.length > 0) await update(['--index-info'], lines);
    if (fromDisk.length > 0) await update(['--remove', '--stdin'], fromDisk);
    return git(location, ['write-tree'], { env });
  });
}

/** `tree` with the chosen paths as `source` has them. */
export async function withPathsFrom(
  location: Location,
  tree: string,
  source: string,
  isChosen: (file: string) => boolean,
): Promise<string> {
  const changes = await diffTrees(location, tree, source);
  return withEntries(
    location,
    tree,
    changes.filter((change) => isChosen(change.path)),
  );
}

/** `tree` with files that are given as a checkout would hold them. Undefined deletes one. */
export async function withFiles(
  location: Location,
  tree: string,
  files: ReadonlyMap<string, Uint8Array | string | undefined>,
): Promise<string> {
  if (files.size === 0) return tree;
  const before = await entriesIn(location, tree, [...files.keys()]);
  const entries = [...files].map(async ([file, input]) => {
    if (input === undefined) return absent(file, tree);
    const mode = before.find((entry) => entry.path === file)?.mode === '100755' ? '100755' : '100644';
    return {
      path: file,
      mode,
      oid: await git(location, ['hash-object', '-w', '--stdin', `--path=${file}`], { input }),
    };
  });
  return withEntries(location, tree, await Promise.all(entries));
}

/** Git's merge of two trees over a base of our choosing. Where there are conflicts, the tree holds their markers. */
export async function mergeTrees(
  location: Location,
  base: string,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  // Before git 2.40 the base can only be given as the common parent of two commits.
  const commit = (tree: string, ...parent: string[]) =>
    git(location, ['commit-tree', '--no-gpg-sign', '-m', 'Merge', ...parent, tree], { env: REMIT_IDENTITY });
  const root = await commit(base);
  const sides = await Promise.all([ours, theirs].map((tree) => commit(tree, '-p', root)));
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides];
  const result = await runGit(location, args);
  const [tree, ...conflicts] = result.stdout.toString().split('\0').filter(Boolean);
  if (tree === undefined) throw gitFailure(location, args, result);
  // Some conflicts, such as a folder that was renamed in two ways, name no file.
  return { tree, conflicts: result.code === 0 || conflicts.length > 0 ? conflicts : ['.'] };
}

/** Git's merge of one text. */
export function mergeTexts(location: Location, base: string, target: string, proposal: string): Promise<Merged> {
  return withTemporaryIndex(async ({ GIT_INDEX_FILE }) => {
    const files = Object.entries({ target, base, proposal }).map(([name, text]) => {
      const file = path.join(path.dirname(GIT_INDEX_FILE), name);
      fs.writeFileSync(file, text);
      return file;
    });
    const args = ['merge-file', '--stdout', '-L', 'target', '-L', 'base', '-L', 'proposal', ...files];
    const result = await runGit(location, args);
    if (result.code === null || result.code > 127) throw gitFailure(location, args, result);
    return { text: result.stdout.toString(), clean: result.code === 0 };
  });
}
