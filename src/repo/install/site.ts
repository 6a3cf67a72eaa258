import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

/** Where Remit is installed. */
export interface Site {
  root: string;
  stateDir: string;
  /** Absent in a folder without git. */
  commonDir?: string;
}

const git = async (cwd: string, args: string[]) => (await promisify(execFile)('git', args, { cwd })).stdout;

export async function findSite(directory: string): Promise<Site> {
  const output = await git(directory, [
    'rev-parse',
    '--path-format=absolute',
    '--show-toplevel',
    '--git-common-dir',
  ]).catch(() => '');
  const [root, commonDir] = output.split('\n');
  if (!root || !commonDir) return { root: directory, stateDir: path.join(directory, '.remit/local') };
  return { root: path.resolve(root), commonDir: path.resolve(commonDir), stateDir: path.join(commonDir, 'remit') };
}

/** The folder that git takes hooks from in the worktree at `root`, with `core.hooksPath` applied. */
export async function hooksFolder(root: string): Promise<string> {
  return path.resolve(root, (await git(root, ['rev-parse', '--git-path', 'hooks'])).replace(/\n$/, ''));
}

export async function worktreeRoots(root: string): Promise<string[]> {
  const entries = (await git(root, ['worktree', 'list', '--porcelain'])).split('\n\n');
  return entries
    .filter((entry) => !/^(bare|prunable)\b/m.test(entry))
    .flatMap((entry) => /^worktree (.*)/.exec(entry)?.[1] ?? [])
    .map((folder) => path.resolve(folder));
}
