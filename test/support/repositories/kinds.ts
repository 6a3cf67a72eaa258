// Rows: the ways in which a repository and its checkouts can be laid out. driver.ts explains the fields.
import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { usualWork } from './driver';
import { FILES, rules } from './scene';

const initWith =
  (...options) =>
  (s) =>
    s.init('repo', FILES, ...options).commit('Start');

/** A clone of a repository with two commits, so that there is history and content to leave behind. */
const cloneWith = (option) => (s) => {
  const origin = s.copy('origin').write({ 'b/f.txt': '<b2>\n' }).commit();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  s.at('.').git('clone', '-q', option, pathToFileURL(origin.root).href, 'repo');
  return s.at('repo');
};

const sparse =
  (...words) =>
  (s) => {
    s.main.git('sparse-checkout', 'set', '--cone', ...words);
    assert.ok(!s.main.exists('b/f.txt'));
  };

const withSubmodule = (folder) => (s) => {
  const library = s.init('library', { 'lib.txt': '<library>\n' }).commit();
  const repo = s.copy();
  repo.git('submodule', 'add', '-q', pathToFileURL(library.root).href, folder);
  return repo.commit('Add a submodule');
};

const bumpedSubmodule = {
  make: withSubmodule('a/lib'),
  work(s) {
    s.tree.git('submodule', 'update', '-q', '--init');
    s.bumped = s.at(s.tree.path('a/lib')).write({ 'more.txt': '<in-submodule>\n' }).commit().git('rev-parse', 'HEAD');
    usualWork(s);
    s.tree.commit();
  },
  ends: 'either',
  cause: 'work_left_out',
  names: /a\/lib/,
  also: (s) => assert.equal(s.main.git('rev-parse', 'main:a/lib'), s.bumped),
};

const nestedRepository = {
  ends: 'held',
  cause: 'work_left_out',
  names: /a\/app/,
};

const fromTheTask = { worktree: true, from: (s) => s.tree };

export const KINDS = [
  { name: 'a plain repository, in the shared tree', ends: 'lands' },
  {
    name: 'a plain repository, in a task worktree, while the target moves on',
    worktree: true,
    work(s) {
      usualWork(s);
      s.tree.commit();
      s.main.write({ 'a/theirs.txt': '<theirs>\n' }).commit();
    },
    ends: 'lands',
  },
  { name: 'reftable, in the shared tree', needs: '2.45', make: initWith('--ref-format=reftable'), ends: 'lands' },
  {
    name: 'reftable, integrated from the task worktree',
    needs: '2.45',
    make: initWith('--ref-format=reftable'),
    ...fromTheTask,
    ends: 'lands',
  },
  { name: 'sha256', make: initWith('--object-format=sha256'), worktree: true, ends: 'lands' },
  {
    name: '--separate-git-dir, integrated from the task worktree',
    make: (s) => initWith('--separate-git-dir', path.join(s.home, 'elsewhere'))(s),
    ...fromTheTask,
    ends: 'lands',
  },
  {
    name: 'a bare repository with worktrees',
    make(s) {
      s.at('.').git('clone', '-q', '--bare', s.copy('origin').root, 'bare.git');
      s.at('bare.git').git('worktree', 'add', '-q', path.join(s.home, 'repo'), 'main');
      return s.at('repo');
    },
    ...fromTheTask,
    ends: 'lands',
  },
  {
    name: 'the target in a linked worktree that was moved with mv',
    make(s) {
      const first = s
        .copy('first')
        .write(rules({ target: 'main' }))
        .commit();
      first.git('switch', '-q', '-c', 'other');
      first.git('worktree', 'add', '-q', path.join(s.home, 'repo'), 'main');
      return s.at('repo');
    },
    worktree: true,
    afterDelivery: (s) => (s.main = s.move(s.main, 'new-place')),
    from: (s) => s.at('first'),
    ends: 'either',
    names: /\bmoved\b|worktree repair/,
  },
  {
    name: 'a task worktree that was moved with mv',
    worktree: true,
    work(s) {
      s.tree = s.move(s.tree, 'new-place');
      usualWork(s);
    },
    ends: 'either',
    names: /\bmoved\b|worktree repair/,
    worktreeAfter: 'either',
  },
  {
    name: 'a sparse checkout with .remit/',
    beforeClaim: sparse('.remit', 'a'),
    ends: 'lands',
  },
  {
    name: 'a sparse checkout with .remit/ and a sparse index, in a task worktree',
    beforeClaim: sparse('--sparse-index', '.remit', 'a'),
    worktree: true,
    ends: 'lands',
  },
  {
    name: 'a sparse checkout without .remit/',
    beforeClaim: sparse('a', 'docs'),
    ends: 'either',
    names: /sparse/i,
  },
  { name: 'a shallow clone', make: cloneWith('--depth=1'), worktree: true, ends: 'lands' },
  { name: 'a partial clone', make: cloneWith('--filter=blob:none'), worktree: true, ends: 'lands' },
  {
    name: 'a submodule, with submodule.recurse',
    make: withSubmodule('lib'),
    config: { 'submodule.recurse': 'true' },
    ends: 'lands',
  },
  {
    name: 'uncommitted work inside a submodule',
    make: withSubmodule('a/lib'),
    work(s) {
      usualWork(s);
      s.tree.append('a/lib/lib.txt', '<in-submodule>\n');
    },
    ends: 'held',
    cause: 'work_left_out',
    names: /a\/lib/,
  },
  {
    name: "a committed bump of a submodule's pointer, in a task worktree",
    ...bumpedSubmodule,
    worktree: true,
    worktreeAfter: 'either',
  },
  { name: "a committed bump of a submodule's pointer, in the shared tree", ...bumpedSubmodule },
  {
    name: "a nested repository without a commit in the task's paths",
    work(s) {
      usualWork(s);
      s.init(s.tree.path('a/app'), { 'main.txt': '<nested>\n' });
    },
    ...nestedRepository,
  },
  {
    name: 'a nested repository with a commit in a task worktree',
    worktree: true,
    work(s) {
      usualWork(s);
      s.init(s.tree.path('a/app'), { 'main.txt': '<nested>\n' }).commit();
    },
    ...nestedRepository,
  },
  {
    name: 'a nested repository that was added and committed as a link',
    worktree: true,
    work(s) {
      usualWork(s);
      s.init(s.tree.path('a/app'), { 'main.txt': '<nested>\n' }).commit();
      s.tree.commit();
    },
    ...nestedRepository,
  },
  {
    name: 'no commit yet',
    make: (s) => s.init('repo', FILES),
    claim: ['--dirty', 'keep'],
    work(s) {
      s.add('a/f.txt', '<work>');
      s.add('a/new.txt', '<new>');
    },
    ends: 'lands',
  },
];
