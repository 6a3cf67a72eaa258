import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { CLI, PROJECT, tempDir } from '../test/support/repos';

/** How long a process takes from its start to its exit, in milliseconds. Throws when it fails. */
export function timeProcess(cwd: string, program: string, ...args: string[]): number {
  const start = performance.now();
  execFileSync(program, args, { cwd, stdio: 'pipe' });
  return performance.now() - start;
}

export const timeRemit = (cwd: string, ...args: string[]) => timeProcess(cwd, process.execPath, CLI, ...args);

/** The most memory that a `remit` command holds, in megabytes. */
export function peakMemory(cwd: string, ...args: string[]): number {
  const preload = ['--require', path.join(PROJECT, 'bench/programs/peakMemory.cjs')];
  const output = execFileSync(process.execPath, [...preload, CLI, ...args], { cwd, encoding: 'utf8' });
  return Number(output.split('\n').at(-1)) / 1e6;
}

/** Bundles a file of `programs/`. Loaded by tsx, the product's code would run slower than it does when built. */
export function bundle(name: string, folder = tempDir()): string {
  const outfile = path.join(folder, `${name}.js`);
  buildSync({
    entryPoints: [path.join(__dirname, 'programs', `${name}.ts`)],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode'],
  });
  return outfile;
}
