// One worktree with no contract, in which two agents have uncommitted work.
import fs from 'node:fs';
import path from 'node:path';
import { folderAt, repository, tempDir } from './repos';
import { conversation } from './sessions';

const START = 'first\nsecond\nthird\nfourth\nfifth\n';
const COMMITTED = [
  'README.md',
  'package.json',
  'docs/guide.md',
  'src/shared.js',
  'test/cart.test.js',
  'src/cart/cart.js',
  'src/cart/price.js',
  'src/search/search.js',
  'src/search/index.js',
];

/** The files in which `other` has a line. The last is new. */
export const THEIRS = ['README.md', 'src/search/search.js', 'src/shared.js', 'src/search/rank.js'];
export const MINE = ['src/cart/cart.js', 'test/cart.test.js', 'src/cart/coupon.js'];

let template;

async function build() {
  const repo = repository({
    ...Object.fromEntries(COMMITTED.map((file) => [file, START])),
    '.gitignore': 'node_modules/\ndist/\nbuild/\ncoverage/\n.venv/\n__pycache__/\n*.log\ntmp/\n',
  }).write({ 'node_modules/left/index.js': '', 'dist/app.js': '' });
  const [me, other] = [conversation(repo, 'mine'), conversation(repo, 'theirs')];
  await me.run('echo sixth >> docs/guide.md && git commit -qm "Extend the guide" docs/guide.md');
  await other.hook('UserPromptSubmit', { prompt: 'Rank results' });
  for (const [agent, files, line] of [
    [me, MINE, 'my line'],
    [other, THEIRS, 'their line'],
  ]) {
    for (const file of files.slice(0, -1)) await agent.replace(file, 'second\n', `second\n${line}\n`);
    await agent.write(files.at(-1), `${line}\n`);
  }
  return repo.root;
}

/** `me` is claude-1, and made the last commit. `other` is claude-2. */
export async function busyTree() {
  const repo = folderAt(path.join(tempDir(), 'shop'));
  template ??= await build();
  fs.cpSync(template, repo.root, { recursive: true });
  const [me, other] = [conversation(repo, 'mine'), conversation(repo, 'theirs')];
  for (const agent of [me, other]) await agent.hook('UserPromptSubmit');
  return { repo, me, other };
}

/** The files in which a line is on disk, once. */
export const holding = (repo, files, line) =>
  files.filter(
    (file) =>
      repo.exists(file) &&
      repo
        .read(file)
        .split('\n')
        .filter((text) => text === line).length === 1,
  );

/** Whether `other` has its lines on disk, none of them in the index or a commit, and is still on its branch. */
export const isUnharmed = (repo) => holding(repo, THEIRS, 'their line').length === THEIRS.length && !isTakenByGit(repo);

export const isTakenByGit = (repo) =>
  repo.git('branch', '--show-current') !== 'main' ||
  /^\+their line/m.test(repo.git('log', '-p', '--', ...THEIRS) + repo.git('diff', '--cached', '--', ...THEIRS));
