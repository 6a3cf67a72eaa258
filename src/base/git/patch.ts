import fs from 'node:fs';
import type { Artifact, DeliveryPackage } from '../../core/packages/rules/format';
import { isRemitError } from '../errors';
import { holdsSecret } from '../text/secrets';
import type { Location } from './location';
import { git, gitFields } from './run';
import { withTemporaryIndex } from './status';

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

/** The tree that a patch makes of `base`, or undefined when it does not apply. A failing disk is thrown. */
export function patchedTree(location: Location, base: string, file: string): Promise<string | undefined> {
  return withTemporaryIndex(async (env) => {
    await git(location, ['read-tree', base], { env });
    try {
      await git(location, ['apply', '--cached', '--allow-empty', '--whitespace=nowarn', file], { env });
    } catch (error) {
      if (isRemitError(error, 'git_failed')) return undefined;
      throw error;
    }
    return git(location, ['write-tree'], { env });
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

/** One is enough to flag a patch, and a list of millions would not fit in a package. */
const MOST_SECRETS = 1000;

/** Where a patch adds a line of text that looks like a secret. */
export async function findSecrets(patchFile: string): Promise<DeliveryPackage['secrets']> {
  const found: DeliveryPackage['secrets'] = [];
  let path = '';
  let line = 0;
  let inHunk = false;
  for await (const texts of linesOf(patchFile)) {
    for (const text of texts) {
      if (text.startsWith('diff --git ')) inHunk = false;
      else if (text.startsWith('@@ ')) [inHunk, line] = [true, Number(/\+(\d+)/.exec(text)?.[1])];
      else if (!inHunk) path = text.startsWith('+++ ') ? nameIn(text) : path;
      else if (text.startsWith(' ')) line++;
      else if (text.startsWith('+')) {
        if (holdsSecret(text) && found.push({ path, line }) === MOST_SECRETS) return found;
        line++;
      }
    }
  }
  return found;
}

const LONGEST_LINE = 16 << 20;

/** Lines as git counts them, which a carriage return does not end. The end of an enormous one is left out. */
async function* linesOf(file: string): AsyncGenerator<string[]> {
  let open = '';
  for await (const chunk of fs.createReadStream(file, { encoding: 'utf8', highWaterMark: 1 << 20 })) {
    const [first = '', ...others] = (chunk as string).split('\n');
    const lines = [open.length < LONGEST_LINE ? open + first : open, ...others];
    open = lines.pop() ?? '';
    yield lines;
  }
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git quotes an odd name as C would, and puts a tab after one that holds a space. */
function nameIn(header: string): string {
  const name = header.slice('+++ '.length).replace(/\t$/, '');
  if (!name.startsWith('"')) return name.slice('b/'.length);
  return name
    .slice('"b/'.length, -1)
    .replace(/\\(\d{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
