import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CLI, tempDir } from './repos';

/** The PATH of someone who has no `remit` on it. */
export const PATH_WITHOUT_REMIT = (process.env.PATH ?? '')
  .split(path.delimiter)
  .filter((folder) => !fs.existsSync(path.join(folder, 'remit')))
  .join(path.delimiter);

/** Runs a program in `folder` with no `remit` on the PATH. Gives `{code, stdout, stderr, output}`. */
export function runWithoutRemit(folder, [program, ...args], { env = {}, input = '' } = {}) {
  const options = { cwd: folder.root, env: { ...process.env, PATH: PATH_WITHOUT_REMIT, ...env }, input };
  const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8' });
  return { code: status, stdout, stderr, output: stdout + stderr };
}

let bin;

/** A PATH on which `remit` is the built command. */
export function pathWithRemit() {
  if (!bin) {
    bin = tempDir();
    fs.writeFileSync(path.join(bin, 'remit'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
  }
  return bin + path.delimiter + PATH_WITHOUT_REMIT;
}
