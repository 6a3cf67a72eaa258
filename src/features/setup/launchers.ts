import path from 'node:path';
import { launcherScript, windowsLauncherScript } from './rules/launchers';
import { peek, writeSettings } from './store/files';

/** This process's Node, and the command that was built beside this bundle. */
export const bundledRemit = (): [node: string, cli: string] => [process.execPath, path.join(__dirname, 'cli.js')];

/** How to start this Remit again later. The editor's launcher is preferred, since an upgrade moves the bundle. */
export const thisRemit = (): string[] => (process.env.REMIT_LAUNCHER ? [process.env.REMIT_LAUNCHER] : bundledRemit());

/** Points `remit` in `folder` at this version, and gives the path of the one for `sh`. */
export function writeLaunchers(folder: string): string {
  const launcher = path.join(folder, 'remit');
  const scripts = new Map([[launcher, launcherScript(bundledRemit(), launcher)]]);
  if (process.platform === 'win32') scripts.set(`${launcher}.cmd`, windowsLauncherScript(bundledRemit(), process.env));
  for (const [file, script] of scripts) if (peek(file) !== script) writeSettings(file, script, 0o755);
  return launcher;
}
