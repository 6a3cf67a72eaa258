// Work in a worktree that no list of changed files shows.
import path from 'node:path';
import { listFolder, statOf } from '../files/files';
import { refOf } from './branches';
import { gitSetting } from './config';
import type { Location } from './location';
import { git, gitFields, gitNow, gitOrNone, runGit } from './run';
import { changedPaths, diffTrees, emptyTree, MODES, withEntries } from './trees';
import { worktreesOf } from './worktrees';

export interface Unlisted {
  path: string;
  /** `repository`: one inside this one. `submodule`: it has uncommitted work. `flagged`: git was told not to look. */
  kind: 'repository' | 'submodule' | 'flagged';
}

/** What no tree that is built from the worktree's changes would hold. */
export async function unlistedWork(location: Location): Promise<Unlisted[]> {
  const [records, flagged] = await Promise.all([statusRecords(location), flaggedChanges(location)]);
  const worktrees = new Set([...worktreesOf(location)].map(({ root }) => root));
  return [
    ...matching(records, /^\? (.*)\/$/s)
      .filter((folder) => !worktrees.has(path.join(location.root, folder)))
      .map((folder): Unlisted => ({ path: folder, kind: 'repository' })),
    ...matching(records, /^1 .. S.(?:M.|.U)(?: \S+){5} (.*)/s).map((folder): Unlisted => ({
      path: folder,
      kind: 'submodule',
    })),
    ...flagged.map((file): Unlisted => ({ path: file, kind: 'flagged' })),
  ];
}

/** What goes with the worktree, though it is in no commit and no list of changes. */
export async function leftoversIn(location: Location): Promise<{ hidden: string[]; ignored: string[] }> {
  const [records, flagged] = await Promise.all([
    statusRecords(location, '--ignored=matching'),
    flaggedChanges(location),
  ]);
  const nestedOrStaged = matching(records, /^(?:\? (?=.*\/$)|1 [AMT][DMT](?: \S+){6} )(.*)/s);
  const submodules = listFolder(path.join(location.gitDir, 'modules'));
  return { hidden: [...nestedOrStaged, ...submodules, ...flagged], ignored: matching(records, /^! (.*)/s) };
}

const statusRecords = (location: Location, ...more: string[]) =>
  gitFields(location, ['status', '--porcelain=v2', '-z', '-uall', '--no-renames', '--ignore-submodules=none', ...more]);

const matching = (records: readonly string[], pattern: RegExp) =>
  records.flatMap((record) => pattern.exec(record)?.[1] ?? []);

/** The files marked `skip-worktree` or `assume-unchanged` that are on disk, and not as the index has them. */
async function flaggedChanges(location: Location): Promise<string[]> {
  const entries = (await gitFields(location, ['ls-files', '-z', '-v', '--stage'])).flatMap((line) => {
    const [, mode = '', oid = '', file] = /^[a-zS] (\d+) (\w+) 0\t(.*)/s.exec(line) ?? [];
    return file !== undefined && statOf(path.join(location.root, file))?.isFile() ? { mode, oid, path: file } : [];
  });
  if (entries.length === 0) return [];
  const staged = await withEntries(location, await emptyTree(location), entries);
  const files = entries.map((entry) => entry.path);
  return changedPaths(location, staged, await withEntries(location, staged, [], files));
}

/** Whether a sparse checkout keeps a committed path off the disk. It starts git only in a checkout that ever was one. */
export const isHiddenBySparse = (location: Location, file: string): boolean =>
  statOf(path.join(location.gitDir, 'info', 'sparse-checkout')) !== undefined &&
  !statOf(path.join(location.root, file)) &&
  gitNow(location, ['cat-file', '-e', `HEAD:${file}`]) !== undefined &&
  gitSetting(location, 'core.sparseCheckout', 'bool') === 'true';

/** The repositories that `git add` took for submodules. Nothing names their source, so their files reach nobody. */
export async function embeddedRepositories(location: Location, base: string, tree: string): Promise<Unlisted[]> {
  const added = (await diffTrees(location, base, tree)).filter(
    ({ mode, change }) => mode === MODES.submodule && change === 'added',
  );
  if (added.length === 0) return [];
  const args = ['config', '-z', '--file', '.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const declared = matching((await gitOrNone(location, args))?.split('\0') ?? [], /\n(.*)/s);
  return added.flatMap(({ path: folder }) => (declared.includes(folder) ? [] : { path: folder, kind: 'repository' }));
}

/** What was put aside since then: the paths that differ from HEAD on each branch, and those that each stash changes. */
export async function putAsideSince(
  location: Location,
  since: number,
): Promise<{ kind: 'branch' | 'stash'; place: string; paths: string[] }[]> {
  const recent = async (args: string[]) =>
    (await git(location, args)).split('\n').flatMap((line) => {
      const [seconds = '', place = '', worktree] = line.split(' ');
      return !worktree && Number(seconds) >= Math.floor(since / 1000) ? place : [];
    });
  const names = ['-z', '--name-only', '--no-renames'];
  const branches = await recent(['branch', '--format=%(committerdate:unix) %(refname:lstrip=2) %(worktreepath)']);
  const stashes = await recent(['stash', 'list', '--format=%ct %gd']);
  const pathsOf = async (args: string[]) => (await runGit(location, args)).stdout.toString().split('\0').slice(0, -1);
  return Promise.all([
    ...branches.map(async (place) => {
      return {
        kind: 'branch' as const,
        place,
        paths: await pathsOf(['diff', ...names, `HEAD...${refOf(place)}`, '--']),
      };
    }),
    ...stashes.map(async (place) => {
      return { kind: 'stash' as const, place, paths: await pathsOf(['stash', 'show', '-u', ...names, place]) };
    }),
  ]);
}

/** The paths whose conflict nobody has marked as settled. A stash or a squash leaves them with no operation under way. */
export async function unmergedPaths(location: Location): Promise<string[]> {
  return [...new Set(matching(await gitFields(location, ['ls-files', '-z', '--unmerged']), /\t(.*)/s))];
}
