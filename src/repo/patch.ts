import fs from 'node:fs';
import readline from 'node:readline';
import type { Artifact, DeliveryPackage } from '../model/delivery/format';
import { holdsSecret } from '../model/secrets';
import { git, gitFields } from './git';
import type { Location } from './location';

export type FileDiff = Pick<Artifact, 'path' | 'from' | 'change' | 'linesAdded' | 'linesRemoved'>;

const DIFF = ['diff-tree', '-r', '--find-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
const CHANGES: Record<string, Artifact['change']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Writes the patch with which `git apply` turns `base` into `tree`. */
export async function writePatch(location: Location, base: string, tree: string, file: string): Promise<void> {
  await git(location, [
    '-c',
    'core.quotePath=false',
    ...DIFF,
    '--patch',
    '--binary',
    '--full-index',
    `--output=${file}`,
    base,
    tree,
  ]);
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

const SCANNED_BYTES = 32 << 20;

/** Where the first 32 MB of a patch add something that looks like a secret. */
export async function findSecrets(patchFile: string): Promise<DeliveryPackage['secrets']> {
  const found: DeliveryPackage['secrets'] = [];
  let path = '';
  let line = 0;
  let inHunk = false;
  for await (const text of readline.createInterface({
    input: fs.createReadStream(patchFile, { end: SCANNED_BYTES }),
    crlfDelay: Infinity,
  })) {
    if (text.startsWith('diff --git ')) inHunk = false;
    else if (text.startsWith('@@ ')) [inHunk, line] = [true, Number(/\+(\d+)/.exec(text)?.[1])];
    else if (!inHunk) path = /^\+\+\+ "?b\/(.*?)"?\t?$/.exec(text)?.[1] ?? path;
    else if (text.startsWith(' ')) line++;
    else if (text.startsWith('+')) {
      if (holdsSecret(text)) found.push({ path, line });
      line++;
    }
  }
  return found;
}
