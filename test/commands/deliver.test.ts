import assert from 'node:assert/strict';
import path from 'node:path';
import { isAlive } from '../../src/base/files/files';
import { linuxProcess } from '../../src/base/processes/liveness';
import { openContext } from '../../src/core/context';
import { noteEdits } from '../../src/features/edits/note';
import { heldCommand } from '../support/holds';
import { bookshop, bookshopFolder, contract, folderAt, tempDir, until } from '../support/repos';

const changes = ({ artifacts }) => artifacts.map(({ change, path }) => `${change} ${path}`);
const withTask = (fields, files = {}) =>
  bookshop({ '.remit/tasks/a.json': contract({ exclusivePaths: ['lib/'], ...fields }), 'lib/a.js': '1\n', ...files });

describe('remit deliver', () => {
  it('leaves no check running when it is killed, nor what the check left in the background', async function () {
    if (process.platform === 'win32') this.skip();
    const commands = [heldCommand(), heldCommand()];
    const [orphan, check] = commands.map(({ words }) => words.map((word) => `"${word}"`).join(' '));
    const repo = withTask({ acceptance: [{ run: `(${orphan} &); ${check}` }] });
    repo.remit('claim a');
    const { child } = repo.start('deliver');
    const started = await Promise.all(commands.map((command) => command.started()));
    child.kill('SIGKILL');
    await until(() => started.every(({ pid }) => !isAlive(pid) || linuxProcess(pid)?.ended));
  });

  it("packages the task's edits and none of another's, with a patch that reproduces the tree", () => {
    const repo = bookshop().write({ 'src/cart/avoided.js': 'x', 'scratch.txt': 'x' });
    repo.remit('claim cart-model --dirty avoid');
    repo.remit('claim search');
    repo.append('src/cart/cart.js', '// more\n');
    repo.git('commit', '-m', 'Part of it', 'src/cart/cart.js');
    repo.git('mv', 'test/cart/cart.test.js', 'test/cart/total.test.js');
    repo.write({ 'test/cart/cart.test.js': '', 'src/search/theirs.js': '', 'stray.js': '' });
    const staged = repo.git('diff', '--cached', '--stat');

    const out = tempDir();
    const { code, json } = repo.remit([
      'deliver',
      '--task',
      'cart-model',
      '--summary',
      'Done',
      '--uncovered',
      'Gift cards',
      '--out',
      out,
      '--json',
    ]);
    assert.equal(code, 0);
    assert.deepEqual(changes(json), [
      'modified src/cart/cart.js',
      'modified test/cart/cart.test.js',
      'added test/cart/total.test.js',
    ]);
    assert.deepEqual(json.unattributed, [{ path: 'stray.js', change: 'added' }]);
    assert.equal(json.uncovered[0], 'Gift cards');
    assert.match(json.uncovered[1], /present during the checks: .*src\/search\/theirs\.js/);
    assert.equal(json.verification[0].tools.node, process.versions.node);
    assert.equal(repo.git('diff', '--cached', '--stat'), staged);

    repo.git('gc', '--prune=now', '--quiet');
    assert.equal(repo.git('cat-file', '-t', json.tree), 'tree');
    const clean = repo.worktree('clean');
    clean.git('reset', '--hard', json.base);
    clean.git('apply', '--index', path.join(out, 'changes.patch'));
    assert.equal(clean.git('write-tree'), json.tree);
  });

  it('asks again about an avoided file that the task then edits', () => {
    const repo = withTask({}).write({ 'lib/a.js': 'theirs\n' });
    repo.remit('claim a --dirty avoid');
    repo.append('lib/a.js', 'mine\n');
    assert.equal(repo.remit('deliver --json').json.error.code, 'dirty_files_unclassified');
    assert.deepEqual(changes(repo.remit('deliver --dirty avoid --json').json), []);
    repo.append('lib/a.js', 'more\n');
    assert.deepEqual(changes(repo.remit('deliver --dirty keep --json').json), ['modified lib/a.js']);
  });

  it("shows a write inside another's claim in both packages", async () => {
    const repo = bookshop();
    repo.remit('claim cart-model');
    repo.remit('claim search');
    repo.append('src/cart/cart.js', '// from search\n');
    noteEdits(await openContext(repo.root, { task: 'search' }), ['src/cart/cart.js']);
    const [writer, holder] = ['search', 'cart-model'].map((task) => repo.remit(`deliver --task ${task} --json`).json);
    assert.equal(writer.artifacts[0].verdict, 'foreign');
    assert.deepEqual(
      writer.conflicts.map(({ path, writer, holder }) => [path, writer.task, holder.task]),
      [['src/cart/cart.js', 'search', 'cart-model']],
    );
    assert.deepEqual(holder.conflicts, writer.conflicts);
  });

  it('writes a package that says a check failed, and never executes a bare string', () => {
    const repo = withTask(
      { acceptance: [{ run: 'node lib/fail.js' }, 'node lib/trace.js', { review: 'Reads well' }] },
      {
        'lib/fail.js': "console.log('API_TOKEN=hunter2hunter2'); process.exit(7);",
        'lib/trace.js': "import('node:fs').then((fs) => fs.writeFileSync('trace', ''));",
      },
    );
    repo.remit('claim a');
    const { code, json } = repo.remit('deliver --json');
    assert.equal(code, 1);
    assert.deepEqual(
      json.verification.map(({ outcome, exitCode }) => [outcome, exitCode]),
      [
        ['failed', 7],
        ['not_run', null],
      ],
    );
    assert.equal(json.verification[0].output.trim(), 'API_TOKEN=[masked]');
    assert.match(json.uncovered.join('\n'), /Review not done: Reads well\nCheck not run: .*"run:"/);
    assert.equal(repo.exists('trace'), false);
    assert.equal(repo.remit('status --json').json.claims[0].state, 'active');
  });

  it('takes a check for no evidence when an artifact changes under it', () => {
    const repo = withTask(
      { acceptance: [{ run: 'node lib/touch.cjs' }] },
      { 'lib/touch.cjs': "require('fs').appendFileSync('lib/a.js', 'x');" },
    );
    repo.remit('claim a');
    repo.append('lib/a.js', '2\n');
    const [{ outcome, stale }] = repo.remit('deliver --json').json.verification;
    assert.deepEqual([outcome, stale], ['not_run', true]);
  });

  it("runs no command that differs from the claim's copy", () => {
    const repo = bookshop();
    repo.remit('claim search');
    repo.write({ '.remit/integration.yaml': 'checks: {unit: node -e 0}\n' });
    assert.equal(repo.remit('deliver --json').json.error.code, 'terms_changed');
    repo.remit('amend');
    assert.deepEqual(repo.remit('deliver --json').json.amendments[0].changes, [
      { field: 'acceptance', added: ['unit (node -e 0)'], removed: ['unit (node --test)'] },
    ]);
  });

  it("finds out, when isolated, that a check needed somebody else's dirty file", () => {
    const repo = withTask({ acceptance: [{ run: 'node other.js' }] }).write({ 'other.js': '' });
    repo.remit('claim a');
    assert.equal(repo.remit('deliver').code, 0);
    assert.equal(repo.remit('deliver --isolated').code, 1);
    assert.equal(repo.git('worktree', 'list').split('\n').length, 1);
  });

  it('in a task worktree, delivers only its own changes after a merge, and a declared shared write as a proposal', () => {
    const repo = bookshop();
    const linked = repo.worktree('checkout');
    linked.remit('claim checkout-api');
    linked.write({ 'src/checkout/ship.js': '', 'outside.js': '' }).append('docs/progress.md', 'Shipped\n');
    linked.commit();
    repo.write({ 'from-main.js': '' }).commit();
    linked.git('merge', 'main', '-m', 'Merge');
    const { json } = linked.remit('deliver --json');
    assert.deepEqual(
      json.artifacts.map(({ path, verdict }) => `${path} ${verdict}`),
      ['outside.js outside', 'src/checkout/ship.js ok'],
    );
    assert.equal(json.sharedWrites[0].content, `${json.sharedWrites[0].base}Shipped\n`);
  });

  it('carries proposals, decisions and drift', () => {
    const repo = bookshop();
    const page = repo.read('docs/progress.md');
    repo.remit('claim checkout-api');
    repo.append('docs/progress.md', 'Shipped\n');
    assert.equal(repo.remit('propose docs/progress.md').code, 0);
    assert.equal(repo.read('docs/progress.md'), page);
    repo.remit('propose docs/glossary.md --note Define');
    assert.equal(repo.remit('propose src/index.js --note No').code, 1);
    repo.remit('decide Flat --rejected Zones');
    repo.append('docs/api.md', 'Now in euros.\n');
    const { json } = repo.remit('deliver --json');
    assert.deepEqual(
      json.sharedWrites.map((write) => write.content ?? write.note),
      [`${page}Shipped\n`, 'Define'],
    );
    assert.deepEqual(
      json.decisions.map(({ choice, rejected }) => [choice, rejected]),
      [['Flat', ['Zones']]],
    );
    assert.deepEqual(
      json.drift.map((input) => input.path),
      ['docs/api.md'],
    );
    assert.match(repo.remit('finish').stdout, /docs\/progress.md, docs\/glossary.md are the integrator's to apply/);
    assert.match(repo.read('.remit/done/checkout-api.md'), /^\+Shipped$[^]*glossary.md`: Define$/m);
  });

  it('gives the last claim in a linked worktree nothing that its neighbours left there', () => {
    const tree = bookshop().worktree('together');
    tree.remit('claim cart-model');
    tree.remit('claim search');
    tree.write({ 'src/cart/new.js': '', 'src/search/new.js': '' });
    tree.remit('release --task cart-model');
    const { json } = tree.remit('deliver --json');
    assert.deepEqual(
      json.artifacts.map(({ path }) => path),
      ['src/search/new.js'],
    );
  });

  it('carries the proposals and the commits that were made before a release', () => {
    const repo = bookshop();
    repo.append('.remit/integration.yaml', 'target: main\n');
    repo.commit().git('checkout', '-q', '-b', 'feature');
    repo.remit('claim cart-model');
    repo.write({ 'src/cart/committed.js': '' }).commit();
    repo.append('docs/progress.md', 'The only copy\n');
    repo.remit('propose docs/progress.md');
    repo.remit('release');
    assert.match(repo.remit('claim cart-model').stdout, /earlier proposals for docs\/progress.md still stand/);
    const { json } = repo.remit('deliver --json');
    assert.match(json.sharedWrites[0].content, /The only copy/);
    assert.equal(json.artifacts[0].path, 'src/cart/committed.js');
  });

  it('flags a secret in a proposal, in a package and in an offer', () => {
    const repo = bookshop();
    repo.remit('claim cart-model');
    repo.append('docs/glossary.md', `ghp_${'a'.repeat(36)}\n`);
    repo.remit('propose docs/glossary.md');
    assert.deepEqual(repo.remit('deliver --json').json.secrets, [{ path: 'docs/glossary.md', line: 4 }]);
    repo.remit('resume');
    assert.deepEqual(repo.remit('handoff --to bob --json').json.handoff.secrets, [
      { path: 'docs/glossary.md', line: 4 },
    ]);
  });

  it('works in a repository with no commit yet', () => {
    const repo = bookshopFolder();
    repo.git('init', '-q');
    assert.equal(repo.remit('claim cart-model --dirty keep').code, 0);
    assert.deepEqual(changes(repo.remit('deliver --json').json), [
      'added src/cart/cart.js',
      'added test/cart/cart.test.js',
    ]);
  });

  it('works in a folder without git, from a subfolder', () => {
    const folder = bookshopFolder();
    const below = folderAt(folder.path('src'));
    assert.equal(below.remit('claim cart-model').code, 0);
    folder.append('src/cart/cart.js', '// more\n');
    assert.equal(below.remit('claim search').code, 0);
    assert.deepEqual(changes(below.remit('deliver --task cart-model --isolated --json').json), [
      'modified src/cart/cart.js',
    ]);
    assert.deepEqual([folder.exists('.git'), folder.read('.remit/local/.gitignore')], [false, '*\n']);
  });
});
