// From a call's words to the files that it reaches.
import fs from 'node:fs';
import path from 'node:path';
import type { AgentEvent } from '../../agents/agentEvents';
import { listFolder } from '../../base/files/files';
import { expandWildcards, shellPlace } from '../../base/files/shellPlace';
import { gitSetting } from '../../base/git/config';
import { locate, type Location, pathFromRoot, realPath } from '../../base/git/location';
import { cleanedPaths, matchingChanges, meaningOf, patchedPaths } from '../../base/git/reach';
import type { WorktreeStatus } from '../../base/git/status';
import { worktreesOf } from '../../base/git/worktrees';
import type { Change } from '../../base/paths/change';
import { filesAt, isLink, isLinkToFile, linkIn, pathIn } from '../../core/paths';
import { isIn } from '../journal/work';
import { type Intent, intentOf } from './rules/lineThreats';
import { isSweep, type Surroundings, type Sweep, type Threat } from './rules/threat';

const surroundings: Surroundings = {
  ...shellPlace,
  expand: expandWildcards,
  filesAt: (folder) => filesAt(folder),
  worktreesOf: (folder) => [...worktreesOf(locate(folder))].flatMap(({ root, present }) => (present ? root : [])),
  cleaned: (folder, args) => cleanedPaths(locate(folder), folder, args) ?? [],
  meaningOf: (folder, name) => meaningOf(locate(folder), folder, name),
  isSet: (folder, key) => !/^(false|no|off|0|)$/i.test(gitSetting(locate(folder), key) ?? ''),
};

export function intentOfCall({ profile, call }: AgentEvent): Intent {
  const edits = (call.replaces ?? []).map(({ file, text }): Sweep => ({
    name: 'this edit',
    effect: text === undefined ? 'discard' : 'overwrite',
    takes: 'all',
    paths: [file],
    leaves: text === undefined ? undefined : { text, targeted: profile.editsLookWhole },
  }));
  const intent = call.shell ? intentOf(call.shell, surroundings) : { threats: [] };
  return { ...intent, threats: [...edits, ...intent.threats] };
}

/** The worktrees that go whole with a removed folder: the repository's own, and others at its top that Remit watches. */
export function removedWorktrees(threats: readonly Threat[], cwd: string): string[] {
  const folders = threats
    .flatMap((threat) => (isSweep(threat) && threat.folder === undefined ? threat.paths : []))
    .filter((file) => surroundings.isFolder(file));
  if (folders.length === 0) return [];
  const nested = folders
    .flatMap((folder) => [folder, ...listFolder(folder).map((name) => path.join(folder, name))])
    .filter((folder) => fs.existsSync(path.join(folder, '.git', 'remit')));
  return [...surroundings.worktreesOf(cwd), ...nested.map((folder) => realPath(folder))].filter((root) =>
    folders.some((folder) => holds(folder, root)),
  );
}

const holds = (folder: string, root: string) =>
  !isLink(folder) && (root + path.sep).startsWith(path.join(realPath(folder), path.sep));

export const runsIn = ({ root }: Location, { folder }: Threat): boolean =>
  folder === undefined || locate(folder).root === root;

/** The files and folders of a worktree that hold all that a sweep reaches, from the root. */
export function boundsIn(location: Location, { paths, effect, folder }: Sweep): string[] {
  return paths.flatMap((file) => {
    if (holds(file, location.root)) return '';
    // A link that is removed is itself the target, and one that is written to or worked in leads to it.
    const follows = effect === 'overwrite' || !(folder === undefined ? isLink : isLinkToFile)(file);
    return (follows ? pathIn(location, file) : linkIn(location, file)) ?? [];
  });
}

/** What git says that the sweep would touch, from the root. Undefined where its bounds are all that is known. */
export function listedByGit(location: Location, { exactly, folder }: Sweep): string[] | undefined {
  if (!exactly || folder === undefined) return undefined;
  const list = { pathspecs: matchingChanges, clean: cleanedPaths, patches: patchedPaths }[exactly.by];
  return list(location, realPath(folder), exactly.args)?.flatMap((file) => pathFromRoot(location, file) ?? []);
}

/** The uncommitted files that a sweep takes, wholly or in part. */
export function filesInReach(location: Location, sweep: Sweep, { dirty, staged, untracked }: WorktreeStatus): string[] {
  const within = listedByGit(location, sweep) ?? boundsIn(location, sweep);
  const isTaken = ({ path: file, change }: Change) => {
    if (sweep.exactly?.by === 'clean') return untracked.has(file);
    if (sweep.takes === 'all') return sweep.folder !== undefined || change !== 'deleted';
    return sweep.takes.startsWith('staged') ? staged.has(file) : staged.has(file) || !untracked.has(file);
  };
  return within.length === 0
    ? []
    : dirty
        .filter(isTaken)
        .map((change) => change.path)
        .filter(isIn(within));
}
