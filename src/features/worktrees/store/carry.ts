// Moves unfinished work into a worktree's files. The index, HEAD and the stash stay as they are.
import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../../base/errors';
import { ifPresent } from '../../../base/files/files';
import { removeTemporaries, writePaths } from '../../../base/git/checkout';
import type { Location } from '../../../base/git/location';
import { mergeTrees } from '../../../base/git/merges';
import { treeWith } from '../../../base/git/status';
import { changedPaths, diffTrees, MODES, type TreeChange } from '../../../base/git/trees';
import type { Change } from '../../../base/paths/change';
import { some } from '../../../base/text/text';
import { withHold } from '../../../core/holds/store/holds';

export interface Carried {
  paths: string[];
  /** Puts the files back as they were. */
  undo(): Promise<void>;
}

/**
 * Applies what turns `base` into `tree` to a worktree at `head`. It writes nothing when that would lose anything, and
 * skips files that hold the result already, so a run that was killed can be repeated.
 */
export async function carryWork(
  location: Location,
  head: string,
  base: string,
  tree: string,
  /** Tells which of the files that are in the way, as the tree `found` has them, exist nowhere else. */
  onlyCopies = (_found: string, files: string[]): Promise<string[]> => Promise.resolve(files),
): Promise<Carried> {
  const merged = await mergeTrees(location, `${base}^{tree}`, `${head}^{tree}`, tree);
  if (merged.conflicts.length > 0) {
    throw new RemitError(
      'refused',
      'work_conflicts',
      `The work conflicts with this branch in ${some(merged.conflicts)}. Take it into a new worktree instead (--worktree).`,
      { files: merged.conflicts },
    );
  }
  const changes = await diffTrees(location, head, merged.tree);
  const asFound = changes.map(({ path: file }): Change => {
    const stats = entryAt(location, file);
    return { path: file, change: stats && !stats.isDirectory() ? 'modified' : 'deleted', dirty: true };
  });
  refuseOver(obstacles(location, changes));
  const found = await treeWith(location, head, head, asFound);
  const edited = new Set((await diffTrees(location, head, found)).map((change) => change.path));
  const overwritten = (await changedPaths(location, found, merged.tree)).filter((file) => edited.has(file));
  refuseOver(await onlyCopies(found, overwritten));

  await switchFiles(location, found, merged.tree);
  return { paths: changes.map((change) => change.path), undo: () => switchFiles(location, merged.tree, found) };
}

function refuseOver(files: string[]): void {
  if (files.length === 0) return;
  throw new RemitError(
    'refused',
    'files_in_the_way',
    `The work would overwrite uncommitted changes here: ${some(files)}. Commit or move them, or take it into a new worktree (--worktree).`,
    { files },
  );
}

/** Files and links that stand where the changes need a folder, and files inside a folder where they need a file. */
function obstacles(location: Location, changes: readonly TreeChange[]): string[] {
  const deleted = new Set(changes.filter(({ change }) => change === 'deleted').map((change) => change.path));
  const found = changes.flatMap(({ path: file, change, mode }) => {
    const names = file.split('/');
    const above = names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
    const needsFile = change !== 'deleted' && mode !== MODES.submodule && entryAt(location, file)?.isDirectory();
    const below = needsFile
      ? fs.readdirSync(path.join(location.root, file), { recursive: true, encoding: 'utf8' })
      : [];
    return [...above, ...below.map((name) => `${file}/${name.replaceAll(path.sep, '/')}`)];
  });
  return [...new Set(found)].filter((file) => !deleted.has(file) && entryAt(location, file)?.isDirectory() === false);
}

const entryAt = ({ root }: Location, file: string) => ifPresent(() => fs.lstatSync(path.join(root, file)));

/** Each file is written whole. One that a full disk had cut short would pass for the user's own edit at the next try. */
async function switchFiles(location: Location, from: string, to: string): Promise<void> {
  const changes = await diffTrees(location, from, to);
  const files = changes.filter(({ mode }) => mode !== MODES.submodule).map((change) => change.path);
  // Two writers in one worktree would use the same temporary files.
  await withHold(location, `files of ${location.root}`, { command: 'carry work over' }, () => {
    removeTemporaries(location, files);
    return writePaths(location, to, files);
  });
  for (const { path: file } of changes.filter(({ mode }) => mode === MODES.submodule)) {
    if (entryAt(location, file)?.isDirectory() === false) fs.rmSync(path.join(location.root, file));
    fs.mkdirSync(path.join(location.root, file), { recursive: true });
  }
}
