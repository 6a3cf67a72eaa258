import { shellPlace } from '../../src/base/files/shellPlace';
import { shellCommands } from '../../src/base/text/shell/line';

/** The commands of a line, as read on this machine. */
export const commandsOf = (line, dialect = 'posix', cwd = '/work') => shellCommands(line, dialect, cwd, shellPlace);
