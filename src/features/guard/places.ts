// The worktrees that an agent's event is about.
import path from 'node:path';
import type { AgentEvent, ShellLine } from '../../agents/agentEvents';
import { statOf } from '../../base/files/files';
import { shellPlace } from '../../base/files/shellPlace';
import { gitDirOf, locate, type Location, realPath } from '../../base/git/location';
import { worktreesOf } from '../../base/git/worktrees';
import { homeFolder } from '../../base/processes/environment';
import { isRead, type ShellCommand } from '../../base/text/shell/command';
import { placeOf } from '../../core/ownership/judge';
import { findJournal } from '../../core/sessions/store/journal';
import { readSession } from '../../core/sessions/store/sessions';
import { readable } from '../journal/choose';
import { commandEffect } from '../journal/rules/commandEffect';
import { hasUserHooks } from '../setup/whereabouts';
import { HookCall } from './hookCall';
import { removedWorktrees } from './reach';
import type { Threat } from './rules/threat';
import { readVisits } from './store/visits';

/** The agent's session in each of them. */
export function hookCallsOf(event: AgentEvent, threats: readonly Threat[], env: NodeJS.ProcessEnv): HookCall[] {
  const { files, shell } = event.call;
  const writes = files.length > 0 || (shell !== undefined && commandEffect(shell.commands).writes);
  const byRoot = new Map<string, HookCall | undefined>();
  const callAt = (location: Location) => {
    if (!byRoot.has(location.root))
      byRoot.set(
        location.root,
        isWatched(location, event, env, writes) ? new HookCall(location, event, env) : undefined,
      );
    return byRoot.get(location.root);
  };
  for (const file of new Set(files)) {
    const place = placeOf(file);
    callAt(place.location)?.paths.push(place.path);
  }
  const folders = shell
    ? [...foldersOf(shell), ...removedWorktrees(threats, shell.cwd)]
    : files.length > 0
      ? []
      : [event.cwd];
  for (const folder of [...folders, ...threats.flatMap((threat) => threat.folder ?? [])]) callAt(locate(folder));
  if (event.moment === 'rest' || event.moment === 'end') for (const location of visited(event)) callAt(location);
  return [...byRoot.values()].filter((agent) => agent !== undefined);
}

/**
 * Hooks in a repository's settings are for that repository, and the user's own for any in which a call `writes`. Any
 * other takes Remit's being in use, and so does a repository of dotfiles, in which all that the user has is untracked.
 */
function isWatched(location: Location, event: AgentEvent, env: NodeJS.ProcessEnv, writes: boolean): boolean {
  if (statOf(location.stateDir) ?? statOf(path.join(location.root, '.remit'))) return true;
  if (location.kind === 'plain' || location.root === realPath(homeFolder())) return false;
  return locate(event.cwd).commonDir === location.commonDir || (writes && hasUserHooks(env));
}

const MOST_FOLDERS = 16;

/** Where the commands of a shell line run, with the `-C` of git and of Remit, and where the files that it names are. */
function foldersOf({ cwd, commands }: ShellLine): string[] {
  return [...new Set([cwd, ...commands.map(folderOf), ...targetFolders(commands)])]
    .filter((folder) => isRead(folder) && path.isAbsolute(folder))
    .slice(0, MOST_FOLDERS);
}

export function folderOf({ program, args, cwd }: ShellCommand): string {
  const named = program === 'git' || program === 'remit' ? args.filter((_, i) => args[i - 1] === '-C') : [];
  return named.reduce((folder, step) => shellPlace.resolve(folder, step), cwd);
}

export const targetFolders = (commands: readonly ShellCommand[]): string[] =>
  commandEffect(commands).named.map((named) => path.dirname(shellPlace.resolve(named.cwd, named.path)));

/** A turn or a conversation ends wherever the agent has a session, not only where it stands. */
function visited({ cwd, id }: AgentEvent): Location[] {
  const roots = [...[...worktreesOf(locate(cwd))].map(({ root }) => root), ...readVisits(id)];
  return roots.flatMap((root) => {
    const journal = gitDirOf(root) && readable(() => findJournal(locate(root)));
    return journal && readSession(journal, id) ? journal.location : [];
  });
}
