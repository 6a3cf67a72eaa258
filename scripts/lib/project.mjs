import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = path.resolve(fileURLToPath(import.meta.url), '../../..');

const readJson = (file) => JSON.parse(fs.readFileSync(path.join(ROOT, file), 'utf8'));
export const manifest = readJson('package.json');

/** Installs the locked dependencies unless they are there. Until it has run, only Node's own modules can be imported. */
export function installDependencies() {
  const locked = readJson('package-lock.json').packages;
  const isInstalled = (name) => {
    const file = `node_modules/${name}/package.json`;
    return fs.existsSync(path.join(ROOT, file)) && readJson(file).version === locked[`node_modules/${name}`]?.version;
  };
  if (Object.keys(manifest.devDependencies).every(isInstalled)) return;
  console.log('Installing the dependencies with npm.');
  const verb = fs.existsSync(path.join(ROOT, 'node_modules')) ? 'install' : 'ci';
  // No dependency needs its install script, and some would download binaries.
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  // An outer `npm install --global` hands its settings down.
  run('npm', [verb, ...flags, '--global=false', '--location=project', '--prefix', ROOT]);
}

export const build = () => run(process.execPath, ['esbuild.js']);

/** Runs a program to its end, by default in the project and on this terminal. Throws unless it succeeds. */
export function run(program, args, options = {}) {
  const file = findProgram([program]) ?? program;
  const settings = { cwd: ROOT, stdio: 'inherit', encoding: 'utf8', ...options };
  // Windows starts a batch file only through its shell.
  const result = /\.(cmd|bat)$/i.test(file)
    ? spawnSync([file, ...args].map((word) => `"${word}"`).join(' '), { ...settings, shell: true })
    : spawnSync(file, args, settings);
  if (result.status === 0) return result.stdout;
  const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
  throw new Error(`${path.basename(program)} ${args.join(' ')} failed (${cause}).\n${result.stderr ?? ''}`.trim());
}

/** The first of `names` that exists. Each is an absolute path, or a name to look for on PATH. */
export function findProgram(names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  const onPath = (name) => folders.flatMap((folder) => endings.map((ending) => path.join(folder, name + ending)));
  return names
    .flatMap((name) => (path.isAbsolute(name) ? [name] : onPath(name)))
    .find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
}

/** Runs a script's body, and reports its failure as a message without a stack. */
export function main(body) {
  body().catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
}
