import path from 'node:path';
import { AGENT_SETUPS } from '../../model/install/agents';
import {
  AGENTS,
  LAUNCHER_FILE,
  launcherScript,
  SIGNATURE,
  type Agent,
  type Target,
} from '../../model/install/commands';
import { applyChanges, fileInWorktree, planAddition, planRemoval, type FileChange } from '../../repo/install/changes';
import { peek, replaceFile } from '../../repo/install/files';
import { findSite, type Site } from '../../repo/install/site';
import { hasCommitHook, planCommitHook, planCommitHookRemoval } from './commitHook';

export interface InstallOptions {
  /** For `git`: refuse a person without a task too, instead of warning. */
  strict?: boolean;
  /** The files that start Remit where it is not on the PATH. By default, this Node and this `cli.js`. */
  launcher?: readonly string[];
}

/** What an install or an uninstall would do. Show it, then give it to `applyPlan`. */
export interface InstallPlan {
  target: Target;
  /** Empty when there is nothing to do. */
  changes: FileChange[];
  /** What the person should know or do next, a sentence or two each. */
  notes: string[];
  site: Site;
  /** The script for the clone's launcher, which is Remit's own file and not among `changes`. */
  launcher?: string;
}

export async function planInstall(
  directory: string,
  target: Target,
  options: InstallOptions = {},
): Promise<InstallPlan> {
  const site = await findSite(directory);
  const { changes, notes } =
    target === 'git' ? await planCommitHook(site, options.strict ?? false) : planAgent(site, target);
  if (site.commonDir === undefined) {
    notes.push('This folder has no git repository, so the hooks find Remit only where "remit" is on the PATH.');
  }
  const launcher = launcherScript(options.launcher ?? [process.execPath, path.join(__dirname, 'cli.js')]);
  return { target, changes, notes, site, launcher };
}

function planAgent(site: Site, agent: Agent) {
  const { files, nextStep } = AGENT_SETUPS[agent];
  const changes = Object.entries(files).flatMap(([file, edit]) => planAddition(site, fileInWorktree(site, file), edit));
  const notes = [
    nextStep,
    `Commit these settings to bring them to other worktrees and to teammates. In another clone they do nothing until "remit" is on the PATH or "remit install ${agent}" has run there.`,
  ];
  return { changes, notes: changes.length > 0 ? notes : [] };
}

export async function planUninstall(directory: string, target: Target): Promise<InstallPlan> {
  const site = await findSite(directory);
  if (target === 'git') return { target, changes: await planCommitHookRemoval(site), notes: [], site };

  const notes: string[] = [];
  const changes = Object.entries(AGENT_SETUPS[target].files).flatMap(([file, edit]) => {
    const user = AGENTS.find((other) => other !== target && file in AGENT_SETUPS[other].files && hasHooks(site, other));
    if (user) notes.push(`${file} stays, because ${AGENT_SETUPS[user].name} uses it too.`);
    return user ? [] : planRemoval(site, fileInWorktree(site, file), edit);
  });
  return { target, changes, notes: changes.length > 0 ? notes : [], site };
}

export function applyPlan({ site, changes, launcher }: InstallPlan): void {
  applyChanges(site, changes);
  // An uninstall leaves the launcher: other targets and other worktrees may still use it.
  if (launcher && site.commonDir) replaceFile(path.join(site.commonDir, LAUNCHER_FILE), launcher, 0o777);
}

/** The targets whose hooks run in this worktree. */
export async function installedTargets(directory: string): Promise<Target[]> {
  const site = await findSite(directory);
  const agents = AGENTS.filter((agent) => hasHooks(site, agent));
  return (await hasCommitHook(site)) ? [...agents, 'git'] : agents;
}

const hasHooks = (site: Site, agent: Agent): boolean =>
  Object.keys(AGENT_SETUPS[agent].files)
    .map((file) => peek(path.join(site.root, file)))
    .some((text) => text.includes(SIGNATURE) && text.includes(`remit hook ${agent}`));
