import { isRemitError } from '../errors';
import { hashFile } from '../files/hashes';
import type { Change } from '../paths/change';
import { askOnce } from './answers';
import type { Location } from './location';
import { git, gitBytes, gitFields } from './run';
import { withTemporaryIndex } from './temporaryIndex';

export interface FileDiff {
  path: string;
  /** The old name of a renamed file. */
  from?: string;
  change: Change['change'] | 'renamed';
  /** Null for a binary file. */
  linesAdded: number | null;
  linesRemoved: number | null;
}

const DIFF = ['diff-tree', '-r', '--find-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
const CHANGES: Record<string, FileDiff['change']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Writes the patch with which `git apply` turns `base` into `tree`. */
export async function writePatch(location: Location, base: string, tree: string, file: string): Promise<void> {
  const args = [...DIFF, '--patch', '--binary', '--full-index', `--output=${file}`, base, tree];
  await git(location, args, { settings: { 'core.quotePath': 'false' } });
}

/** The tree that a patch makes of `base`, or undefined when it does not apply. A failing disk is thrown. */
export async function patchedTree(location: Location, base: string, file: string): Promise<string | undefined> {
  return askOnce(location, [base], ['patched', await hashFile(file)], () => applyTo(location, base, file));
}

function applyTo(location: Location, base: string, file: string): Promise<string | undefined> {
  return withTemporaryIndex(location, async (indexed) => {
    await git(indexed, ['read-tree', base]);
    try {
      await git(indexed, ['apply', '--cached', '--allow-empty', '--whitespace=nowarn', file]);
    } catch (error) {
      if (isRemitError(error, 'git_failed')) return undefined;
      throw error;
    }
    return git(indexed, ['write-tree']);
  });
}

export async function diffFiles(location: Location, base: string, tree: string): Promise<FileDiff[]> {
  const fields = await gitFields(location, [...DIFF, '-z', '--raw', '--numstat', base, tree]);
  let at = 0;
  const next = () => fields[at++] ?? '';
  const files: Omit<FileDiff, 'linesAdded' | 'linesRemoved'>[] = [];
  while (fields[at]?.startsWith(':')) {
    const change = CHANGES[next().split(' ')[4]?.charAt(0) ?? ''] ?? 'modified';
    const from = change === 'renamed' ? next() : undefined;
    files.push({ path: next(), change, from });
  }
  return files.map((file) => {
    const [linesAdded = null, linesRemoved = null] = next()
      .split('\t', 2)
      .map((lines) => (lines === '-' ? null : Number(lines)));
    if (file.change === 'renamed') at += 2;
    return { ...file, linesAdded, linesRemoved };
  });
}

/** A patch to read, which names a binary file and does not spell it out. */
export async function patchText(location: Location, base: string, tree: string): Promise<string> {
  return (
    await gitBytes(location, [...DIFF, '--patch', base, tree], { settings: { 'core.quotePath': 'false' } })
  ).toString();
}
