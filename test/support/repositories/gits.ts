import { execFileSync } from 'node:child_process';
import path from 'node:path';

/** The git that this PATH finds first: `{env, version, atLeast}`. Remit and the steps both get it through `env`. */
function gitOn(PATH) {
  const env = { PATH };
  const said = execFileSync('git', ['--version'], { env: { ...process.env, ...env }, encoding: 'utf8' });
  const version = /\d+\.\d+\.\d+/.exec(said)[0];
  return { env, version, atLeast: (other) => version.localeCompare(other, 'en', { numeric: true }) >= 0 };
}

const named = process.env.REMIT_TEST_GIT;

export const systemGit = gitOn(process.env.PATH);

/** The git that REMIT_TEST_GIT names, which `npm test` sets. */
export const currentGit =
  named && named !== 'none' ? gitOn(path.dirname(path.resolve(named)) + path.delimiter + process.env.PATH) : undefined;
