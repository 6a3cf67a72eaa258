// Where an install has put Remit. Hooks ask this, so it loads no parser.
import fs from 'node:fs';
import path from 'node:path';
import { LAUNCHER_FILE, SIGNATURE } from '../../agents/commands';
import { type Agent, PROFILES } from '../../agents/list';
import type { AgentProfile } from '../../agents/profile';
import { readText } from '../../base/files/files';
import type { Location } from '../../base/git/location';
import { homeFolder } from '../../base/processes/environment';
import { shellWord } from '../../base/text/text';
import { userFolder } from './store/userFolder';

export const userLauncher = (): string => path.join(userFolder(), 'bin', 'remit');

export function userHooksFile({ hooks: { user } }: AgentProfile, env: NodeJS.ProcessEnv): string {
  const moved = user.variable && env[user.variable];
  return moved ? path.resolve(moved, user.file) : path.join(homeFolder(), user.folder, user.file);
}

export const hasUserHooks = (env: NodeJS.ProcessEnv): boolean =>
  PROFILES.some((profile) => readText(userHooksFile(profile, env))?.includes(SIGNATURE));

/** The launcher that hooks take where `remit` is not on the PATH. */
export const launcherFor = ({ commonDir }: Location): string | undefined =>
  [userLauncher(), path.join(commonDir, LAUNCHER_FILE)].find((file) => fs.existsSync(file));

const isOnPath = (program: string, env: NodeJS.ProcessEnv) =>
  (env.PATH ?? '').split(path.delimiter).some((folder) => fs.existsSync(path.join(folder, program)));

/** The agents whose program or settings are on this machine, or whose folder is in this worktree. */
export function agentsFound({ root }: Location, env: NodeJS.ProcessEnv): Agent[] {
  return PROFILES.filter((profile) => {
    const settings = path.dirname(userHooksFile(profile, env)).replace(/[/\\]hooks$/, '');
    const programs = process.platform === 'win32' ? [profile.name, `${profile.name}.exe`] : [profile.name];
    return (
      [settings, path.join(root, `.${profile.name}`)].some((folder) => fs.existsSync(folder)) ||
      programs.some((program) => isOnPath(program, env))
    );
  }).map(({ name }) => name);
}

/** The word that starts Remit in a shell with this environment. */
export function remitCommand(location: Location, env: NodeJS.ProcessEnv): string {
  if (isOnPath('remit', env)) return 'remit';
  const launcher = launcherFor(location);
  return launcher === undefined ? 'remit' : shellWord(launcher.replaceAll(path.sep, '/'));
}

export const withTilde = (file: string): string =>
  file.startsWith(homeFolder() + path.sep) ? `~${file.slice(homeFolder().length)}` : file;
