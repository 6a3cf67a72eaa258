import path from 'node:path';
import type { Location } from './location';
import { git, gitNow } from './run';

/** A setting as git reads it, includes and all. Undefined when it is not set, or git may not be started. */
export const gitSetting = (location: Location, key: string, type?: 'bool' | 'path'): string | undefined =>
  gitNow(location, ['config', ...(type ? [`--type=${type}`] : []), '--get', key]);

/** The folder whose hooks git runs in this worktree. Settings from the environment do not count: an agent's shell may turn hooks off there. */
export const hooksFolder = async (location: Location): Promise<string> =>
  path.resolve(
    location.root,
    await git(location, ['rev-parse', '--git-path', 'hooks'], { env: { GIT_CONFIG_COUNT: '0' } }),
  );

/** Where the hooks are while `core.hooksPath` is not set. */
export const defaultHooksFolder = ({ commonDir }: Location): string => path.join(commonDir, 'hooks');

export const gitVersion = (location: Location): Promise<string> => git(location, ['version']);
