import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { RemitError } from '../errors';
import { statOf } from '../files/files';
import type { Change } from '../paths/change';
import { ensureStateDir, type Location } from './location';
import { emptyTree, git, gitBytes, gitFields, REMIT_IDENTITY, resolveCommit, runGit } from './run';

/** A worktree's HEAD, or the empty tree before the first commit, and what differs from it. */
export interface WorktreeStatus {
  head: string;
  branch?: string;
  dirty: Change[];
}

export async function readStatus(location: Location): Promise<WorktreeStatus> {
  const args = [
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '-uall',
    '--no-renames',
    '--ignore-submodules=dirty',
  ];
  const headers = new Map<string, string>();
  const dirty = new Map<string, Change>();
  for (const record of await gitFields(location, args)) {
    const fields = record.split(' ');
    const [type = '', states = ''] = fields;
    if (type === '#') {
      headers.set(states, fields[2] ?? '');
      continue;
    }
    const file = fields.slice({ '1': 8, u: 10 }[type] ?? 1).join(' ');
    // Git names a nested repository or worktree as a folder. Its files are not this worktree's.
    if (file.endsWith('/') || (type === '1' && states === 'AD')) continue;
    const isNew = type === '?' ? !dirty.has(file) : type === '1' && states.includes('A');
    const isGone = type === '1' ? states.includes('D') : states === 'DD';
    dirty.set(file, { path: file, change: isGone ? 'deleted' : isNew ? 'added' : 'modified', dirty: true });
  }
  const [head = '(initial)', branch = '(detached)'] = [headers.get('branch.oid'), headers.get('branch.head')];
  return {
    head: head === '(initial)' ? await emptyTree(location) : head,
    branch: branch === '(detached)' || location.kind === 'plain' ? undefined : branch,
    dirty: [...dirty.values()],
  };
}

/** All that differs from `base`, committed or not, sorted by path. */
export async function changesSince(
  location: Location,
  base: string,
  { head, dirty }: WorktreeStatus,
): Promise<Change[]> {
  const changes = new Map<string, Change>();
  for (const { path: file, change } of await diffTrees(location, base, head))
    changes.set(file, { path: file, change, dirty: false });
  for (const later of dirty) {
    const inBase = (changes.get(later.path) ?? later).change !== 'added';
    const onDisk = later.change !== 'deleted';
    if (inBase || onDisk)
      changes.set(later.path, { ...later, change: !onDisk ? 'deleted' : inBase ? 'modified' : 'added' });
    else changes.delete(later.path);
  }
  return [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export interface TreeChange {
  path: string;
  change: Change['change'];
  /** Of the new entry; zeros when it is deleted. */
  mode: string;
  oid: string;
}

export async function diffTrees(location: Location, from: string, to: string): Promise<TreeChange[]> {
  if (from === to) return [];
  return rawDiff(location, 'diff-tree', ['-r', from, to]);
}

async function rawDiff(location: Location, command: string, args: readonly string[]): Promise<TreeChange[]> {
  const fields = await gitFields(location, [command, '-z', '--no-renames', '--ignore-submodules=none', ...args]);
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [, mode = '', , oid = '', status] = (fields[index * 2] ?? '').split(' ');
    return {
      path: fields[index * 2 + 1] ?? '',
      change: status === 'A' ? 'added' : status === 'D' ? 'deleted' : 'modified',
      mode,
      oid,
    };
  });
}

/** The tree of `base` with these changes. What is committed comes from HEAD, so a sparse checkout loses nothing. */
export async function treeWith(
  location: Location,
  base: string,
  head: string,
  changes: readonly Change[],
): Promise<string> {
  const wanted = new Set(changes.map((change) => change.path));
  requireUtf8Names(location, changes);
  const gone = changes.filter(({ change }) => change === 'deleted');
  const onDisk = changes.filter(({ change, dirty }) => dirty && change !== 'deleted');
  const readFromDisk = new Set(onDisk.map((change) => change.path));
  // Where the disk has no modes or links, as on Windows, the index is what holds them.
  const [committed, staged] = await Promise.all([
    diffTrees(location, base, head),
    onDisk.length > 0 ? rawDiff(location, 'diff-index', ['--cached', '--diff-filter=AMT', head, '--']) : [],
  ]);
  const entries = [
    ...[
      ...committed.filter((change) => wanted.has(change.path)),
      ...staged.filter((change) => readFromDisk.has(change.path)),
    ].map(({ mode, oid, path: file }) => `${mode} ${oid}\t${file}\0`),
    ...gone.map(({ path: file }) => `0 ${'0'.repeat(base.length)}\t${file}\0`),
  ];
  return withTemporaryIndex(async (env) => {
    await git(location, ['read-tree', base], { env });
    if (entries.length > 0)
      await git(location, ['update-index', '-z', '--index-info'], { env, input: entries.join('') });
    const input = onDisk.map((change) => `${change.path}\0`).join('');
    if (input) await git(location, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { env, input });
    return git(location, ['write-tree'], { env });
  });
}

/** A name that is not UTF-8 arrives with replacement characters, and would drop out of the tree without a word. */
function requireUtf8Names({ root }: Location, changes: readonly Change[]): void {
  const odd = changes.find(({ path: file }) => file.includes('\ufffd') && !statOf(path.join(root, file)));
  if (!odd) return;
  const message = `The name of ${odd.path} is not UTF-8, so a package cannot hold it. Rename the file in a commit of its own.`;
  throw new RemitError('input', 'name_not_utf8', message);
}

/** Gives `use` the environment in which git works on an index of its own, empty at first, and never on the user's. */
export async function withTemporaryIndex<T>(use: (env: { GIT_INDEX_FILE: string }) => Promise<T>): Promise<T> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remit-index-'));
  try {
    return await use({ GIT_INDEX_FILE: path.join(folder, 'index') });
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** A file of a commit or tree as a checkout would write it, or undefined when it is not there. */
export async function fileAt(location: Location, revision: string, file: string): Promise<Buffer | undefined> {
  const name = `${revision}:${file}`;
  const { code } = await runGit(location, ['cat-file', '-e', name]);
  return code === 0 ? gitBytes(location, ['cat-file', '--filters', name]) : undefined;
}

/**
 * A folder without git has no commits, so before a claim everything in it is committed to its private repository.
 * From there on it is read like any other worktree.
 */
export async function commitPlainFolder(location: Location): Promise<void> {
  if (!statOf(path.join(location.gitDir, 'HEAD'))) await initPrivateRepository(location);
  await withTemporaryIndex(async (env) => {
    await git(location, ['add', '--all'], { env });
    const parent = await resolveCommit(location, 'HEAD');
    const tree = await git(location, ['write-tree'], { env });
    const args = ['commit-tree', '--no-gpg-sign', '-m', 'Baseline', ...(parent ? ['-p', parent] : []), tree];
    const commit = await git(location, args, { env: REMIT_IDENTITY });
    // Claims may race here. Each commit keeps a ref of its own, and whichever sets HEAD last has the same files.
    await git(location, ['update-ref', `refs/baselines/${commit}`, commit]);
    await runGit(location, ['update-ref', 'HEAD', commit]);
    const index = path.join(location.gitDir, `index-${commit}-${process.pid}`);
    fs.cpSync(env.GIT_INDEX_FILE, index, { preserveTimestamps: true });
    fs.renameSync(index, path.join(location.gitDir, 'index'));
  });
}

async function initPrivateRepository(location: Location): Promise<void> {
  ensureStateDir(location);
  const draft = fs.mkdtempSync(`${location.gitDir}-`);
  try {
    await git({ ...location, gitDir: draft }, ['init', '--quiet', '--template=']);
    fs.mkdirSync(path.join(draft, 'info'), { recursive: true });
    fs.writeFileSync(path.join(draft, 'info', 'exclude'), 'node_modules/\n.venv/\n__pycache__/\n.DS_Store\n');
    fs.renameSync(draft, location.gitDir);
  } catch (error) {
    if (!statOf(path.join(location.gitDir, 'HEAD'))) throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}
