const MOVED = 'Remit has moved or was removed, so nothing was checked. Run "remit doctor".';

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * An `sh` script that starts `command`, whose program may be the editor's Electron. Once that is gone a hook call warns
 * and passes, so that removing Remit wedges nothing. `ownPath` tells Remit that this script outlives upgrades.
 */
export function launcherScript(command: readonly string[], ownPath?: string): string {
  const words = command.map(quoted);
  const variables = ['ELECTRON_RUN_AS_NODE=1', ...(ownPath ? [`REMIT_LAUNCHER=${quoted(ownPath)}`] : [])];
  return [
    '#!/bin/sh',
    '# Written by Remit.',
    `if ${words.map((word) => `test -f ${word}`).join(' && ')}; then`,
    `  ${variables.join(' ')} exec ${words.join(' ')} "$@"`,
    'fi',
    `echo '${MOVED}' >&2`,
    'case "$*" in hook\\ * | check\\ --staged\\ --hook*) exit 0 ;; esac',
    'exit 3',
    '',
  ].join('\n');
}

/** The same for cmd.exe and PowerShell. */
export function windowsLauncherScript(command: readonly string[], env: Record<string, string | undefined>): string {
  // A batch file is read in the console's code page, so a user name outside ASCII must come from a variable.
  const spelled = (file: string) => {
    const name = ['LOCALAPPDATA', 'APPDATA', 'USERPROFILE'].find(
      (key) => env[key] && file.toLowerCase().startsWith(`${env[key].toLowerCase()}\\`),
    );
    const rest = file.slice(name ? env[name]?.length : 0).replaceAll('%', '%%');
    return name ? `"%${name}%${rest}"` : `"${rest}"`;
  };
  return [
    '@echo off',
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    'set "REMIT_LAUNCHER=%~dp0remit"',
    `${command.map(spelled).join(' ')} %*`,
    'exit /b %errorlevel%',
    '',
  ].join('\r\n');
}
