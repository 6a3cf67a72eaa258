import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Location } from './location';
import { git, gitFailure, gitFields, REMIT_IDENTITY, runGit } from './run';

/** A worktree's HEAD, with these paths as they are on disk. */
export interface MergeSide {
  location: Location;
  head: string;
  dirty: readonly string[];
}

export interface TrialMerge {
  /** The paths whose content differs from the base on both sides. */
  changedOnBoth: Set<string>;
  /** The paths whose content differs between the sides. */
  different: Set<string>;
  conflicts: Set<string>;
}

/** Lets git merge two worktrees, uncommitted work included. Its index and new objects live in a temporary folder. */
export async function trialMerge(
  base: string,
  ours: MergeSide,
  theirs: MergeSide,
  signal?: AbortSignal,
): Promise<TrialMerge> {
  const { location } = ours;
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remit-radar-'));
  const objects = path.join(folder, 'objects');
  const env = { ...REMIT_IDENTITY, GIT_OBJECT_DIRECTORY: objects, GIT_INDEX_FILE: path.join(folder, 'index') };
  const options = { env, signal };
  const quiet = [
    'core.splitIndex=false',
    'core.fsmonitor=false',
    'core.safecrlf=false',
    `core.hooksPath=${folder}`,
  ].flatMap((setting) => ['-c', setting]);
  const commitOf = async ({ location: side, head, dirty }: MergeSide) => {
    if (dirty.length === 0) return head;
    await git(side, [...quiet, 'read-tree', head], options);
    const input = dirty.map((file) => `${file}\0`).join('');
    await git(side, [...quiet, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      ...options,
      input,
    });
    const tree = await git(side, [...quiet, 'write-tree'], options);
    return git(side, ['commit-tree', '--no-gpg-sign', '-m', 'Trial', '-p', head, tree], options);
  };
  const differences = async (from: string, to: string) =>
    new Set(await gitFields(location, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to], options));

  try {
    fs.mkdirSync(path.join(objects, 'info'), { recursive: true });
    fs.writeFileSync(path.join(objects, 'info', 'alternates'), `${path.join(location.commonDir, 'objects')}\n`);
    const [a, b] = [await commitOf(ours), await commitOf(theirs)];
    const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', a, b];
    const merge = await runGit(location, args, options);
    if (merge.code !== 0 && merge.code !== 1) throw gitFailure(location, args, merge);
    const [inOurs, inTheirs] = [await differences(base, a), await differences(base, b)];
    return {
      changedOnBoth: new Set([...inOurs].filter((file) => inTheirs.has(file))),
      different: await differences(a, b),
      conflicts: new Set(merge.stdout.toString().split('\0').slice(1).filter(Boolean)),
    };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
