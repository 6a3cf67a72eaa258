import path from 'node:path';
import { USER_FOLDER } from '../../../agents/commands';
import { homeFolder } from '../../../base/processes/environment';

/** What `install --user` keeps: the launcher, the settings as they were, and where conversations have sessions. */
export const userFolder = (): string => path.join(homeFolder(), USER_FOLDER);
