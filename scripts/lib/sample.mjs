import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, run } from './project.mjs';

/** What two agents have written so far. The third task, checkout-api, is left for the person. */
const WORK_IN_PROGRESS = [
  {
    task: 'cart-model',
    file: 'src/cart/cart.js',
    line: 'export const discount = (cents, percent) => Math.round((cents * (100 - percent)) / 100);',
  },
  {
    task: 'search',
    file: 'src/search/search.js',
    line: 'export const byAuthor = (books, author) => books.filter((book) => book.author === author);',
  },
];

/** Makes `parent/bookshop`, a git repository of the sample with two live claims, and gives its path. */
export function createSample(parent) {
  const folder = path.join(parent, 'bookshop');
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  fs.cpSync(path.join(ROOT, 'examples/bookshop'), folder, { recursive: true });

  const git = (...args) => run('git', args, { cwd: folder, env: sampleEnvironment(), stdio: 'pipe' });
  git('init', '--quiet', '--initial-branch=main');
  git('config', 'user.name', 'alice');
  git('config', 'user.email', 'alice@example.com');
  git('config', 'commit.gpgSign', 'false');
  git('add', '--all');
  git('commit', '--quiet', '--no-verify', '--message', 'Open the bookshop');

  for (const { task, file, line } of WORK_IN_PROGRESS) {
    const { status, stdout, stderr } = remit(folder, ['claim', task], 'pipe');
    if (status !== 0) throw new Error(`The sample's task ${task} could not be claimed.\n${stdout}${stderr}`);
    fs.appendFileSync(path.join(folder, file), `${line}\n`);
  }
  return folder;
}

/** Runs the built command in the sample. */
export function remit(folder, args, stdio) {
  const options = { cwd: folder, env: sampleEnvironment(), stdio, encoding: 'utf8' };
  return spawnSync(process.execPath, [path.join(ROOT, 'dist/cli.js'), ...args], options);
}

/** The sample belongs to no repository or session that this script was started in. */
const sampleEnvironment = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT_|REMIT_)/.test(name)));
