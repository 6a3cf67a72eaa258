// The commands that Remit puts into settings. Agents ask for approval again when one changes.
import type { AgentProfile } from './profile';

/** Where a clone keeps its launcher, from the git common dir. */
export const LAUNCHER_FILE = 'remit/bin/remit';

/** Where `install --user` keeps its files, from the home folder. */
export const USER_FOLDER = '.local/share/remit';

/** Every entry that Remit writes holds this, and no entry that a person wrote does. */
export const SIGNATURE = 'alias.remit=!';

/**
 * Each command is a git alias. Git runs it in its own `sh` on every system, so one committed string serves sh, PowerShell
 * and no shell at all. It holds no quotes, which those treat differently; the empty IFS keeps paths with spaces whole
 * instead. Git sets GIT_DIR in a linked worktree, and the checks that Remit runs must not inherit it.
 */
const ALIAS = `${SIGNATURE}unset GIT_DIR; IFS=; `;

/** Runs the `remit` on the PATH, else the clone's launcher, else `whenMissing`. */
const fromRoot = (whenMissing: string): string =>
  `${ALIAS}remit=$(command -v remit) || remit=$(git rev-parse --git-common-dir 2>/dev/null)/${LAUNCHER_FILE}; ` +
  `test -x $remit || ${whenMissing}; exec $remit`;

/**
 * An agent may stand anywhere, so a hook tries the user's launcher, and then those of the repositories around it. It
 * always exits 0, because Gemini CLI and Copilot block the tool otherwise. `{}` is a pass in every dialect.
 */
const FROM_ANYWHERE =
  `${ALIAS}seek() { command -v remit && return; r=~/${USER_FOLDER}/bin/remit; until test -x $r; do ` +
  `test -e .git && r=$(git rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/${LAUNCHER_FILE}; ` +
  'test . -ef .. && break; cd .. || break; done; echo $r; }; ' +
  'run() { remit=$(seek); test -x $remit && $remit $@ || echo {}; }; run';

/**
 * It is the same for a project and for the user, so that an agent which drops equal entries runs one. `--git-dir` keeps
 * git from looking at a repository, which could make it fail. `exit 0` covers a missing git, where a command may follow.
 */
export const hookCommand = ({ name, hooks }: Pick<AgentProfile, 'name' | 'hooks'>): string =>
  `git --git-dir=none -c '${FROM_ANYWHERE}' remit hook ${name}${hooks.getsHereDocument ? '' : '; exit 0'}`;

/** What earlier releases installed. It goes on working, except for Cursor and in a nested repository. */
export const earlierHookCommand = (agent: string): string =>
  `git -c '${fromRoot('exec echo {}')}' remit hook ${agent}; exit 0`;

export const commitCommand = (strict: boolean): string =>
  `git -c '${fromRoot('exit 0')}' remit check --staged --hook${strict ? ' --strict' : ''}`;

export const MCP_SERVER = {
  command: 'git',
  args: ['-c', fromRoot('exec echo Remit is not installed. >&2'), 'remit', 'mcp'],
};

/** The hook refuses this shell line in these words, and does nothing else. So `remit doctor` can try an entry. */
export const PROBE = { line: 'remit-doctor-probe', answer: 'This hook reaches Remit.' };
