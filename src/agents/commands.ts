/** Where a clone keeps its launcher, from the git common dir. */
export const LAUNCHER_FILE = 'remit/bin/remit';

/** Every entry that Remit writes holds this, and no entry that a person wrote does. */
export const SIGNATURE = 'alias.remit=!';

/**
 * A git alias that runs the `remit` on the PATH, else the clone's launcher, else `whenMissing`. Git runs it in its own
 * `sh` on every system, so one committed string serves sh, PowerShell and no shell at all. It holds no quotes, which
 * those treat differently; the empty IFS keeps paths with spaces whole instead. Git sets GIT_DIR in a linked
 * worktree, and the checks that Remit runs must not inherit it.
 *
 * Agents ask for approval again when a command changes, so these strings must stay as they are.
 */
const alias = (whenMissing: string): string =>
  `${SIGNATURE}unset GIT_DIR; IFS=; remit=$(command -v remit) || remit=$(git rev-parse --git-common-dir 2>/dev/null)/${LAUNCHER_FILE}; ` +
  `test -x $remit || ${whenMissing}; exec $remit`;

/** Always exits 0, because Gemini CLI and Copilot block the tool otherwise. `{}` is a pass in every dialect. */
export const hookCommand = (agent: string): string => `git -c '${alias('exec echo {}')}' remit hook ${agent}; exit 0`;

export const commitCommand = (strict: boolean): string =>
  `git -c '${alias('exit 0')}' remit check --staged --hook${strict ? ' --strict' : ''}`;

export const MCP_SERVER = {
  command: 'git',
  args: ['-c', alias('exec echo Remit is not installed. >&2'), 'remit', 'mcp'],
};
