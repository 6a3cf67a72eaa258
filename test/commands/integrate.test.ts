import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { readLog } from '../../src/core/ledger/log';
import { recordOn } from '../../src/core/ledger/record';
import { endDoneClaims } from '../../src/features/claims/endClaims';
import { finishTask } from '../../src/features/delivery/finish';
import { interruptedTask } from '../../src/features/gate/queue';
import {
  as,
  assertIntegrates,
  BOOKSHOP_WORK,
  claim,
  delivered,
  deliverTask,
  gate,
  globalCheck,
  integrate,
  PAGE,
  project,
  projectFiles,
  taskFile,
  verdictOf,
} from '../support/gate';
import { bookshop, folderAt, PROJECT, tempDir } from '../support/repos';
import { ok, teamIn } from '../support/teams';

const changedBy = (repo, commit = 'main') =>
  repo.git('show', '--format=', '--name-only', '--no-renames', commit).split('\n');
const endsOf = async (repo) => readLog((await as(repo)).snapshot, 100).filter(({ type }) => type === 'integrated');
const TICKED = { a: { 'page.md': PAGE.replace('[ ] a', '[x] a') }, b: { 'page.md': PAGE.replace('[ ] b', '[x] b') } };

describe('the bookshop goes from delivered to integrated by command', () => {
  const LINES = { 'cart-model': 'Discounts', 'checkout-api': 'Shipping', search: 'Search' };
  for (const layout of ['one shared tree', 'separate worktrees']) {
    it(`in ${layout}`, async () => {
      const repo = bookshop();
      for (const [task, files] of Object.entries(BOOKSHOP_WORK)) {
        const page = repo.read('docs/progress.md').replace(`[ ] ${LINES[task]}`, `[x] ${LINES[task]}`);
        await delivered(layout === 'one shared tree' ? repo : repo.worktree(task), task, files, {
          'docs/progress.md': page,
        });
      }
      const status = repo.git('status', '--porcelain');
      const refused = repo.remit('gate checkout-api');
      assert.equal(refused.code, 1);
      assert.match(
        refused.stdout,
        /checkout-api: unsigned review[^]*passed locally[^]*not verified[^]*remit sign checkout-api/,
      );
      assert.equal(repo.git('status', '--porcelain'), status);
      assert.equal(
        repo.remit('gate search --json', { env: { REMIT_TASK: 'search' } }).json.error.code,
        'not_integrator',
      );

      ok(repo, 'sign checkout-api --as Dana');
      const { decision, results } = ok(repo, 'integrate cart-model checkout-api search');
      assert.deepEqual(
        [decision, ...results.map(({ global }) => global)],
        ['accept', ...Array(3).fill('passed globally')],
      );
      assert.equal(
        repo.read('docs/progress.md'),
        '# Progress\n\n- [x] Discounts\n- [x] Shipping\n- [x] Search by author\n',
      );
      assert.equal(repo.git('status', '--porcelain'), '');
      assert.deepEqual(changedBy(repo), ['.remit/done/search.md', 'docs/progress.md', 'src/search/author.js']);
      assert.equal(repo.git('diff', '--name-only', results[2].tree, 'main'), '.remit/done/search.md');
      assert.match(
        repo.git('log', '-1', '--format=%B'),
        new RegExp(`^Search by author\n[^]*Remit-Package: ${results[2].package}`),
      );
      assert.deepEqual(ok(repo, 'status').claims, []);
      assert.match(
        repo.remit('log').stdout,
        /signed the review .* as Dana[^]*accept \(unit passed\)[^]*integrated search through the gate/,
      );
    });
  }
});

describe('integrate', () => {
  it("leaves others' dirty files and the user's staged changes, and tells who is ready or drifted", async () => {
    const repo = project({
      b: { inputSnapshot: ['a/file.txt'] },
      files: {
        '.remit/tasks/c.json': taskFile('c', { dependsOn: ['a'] }),
        'a/old.txt': 'old',
        'a/becomes-folder': 'x',
      },
    });
    await claim(await claim(repo, 'b'), 'a');
    repo.write({ 'other.txt': 'staged\n', 'a/file.txt': 'early\n' }).git('add', '.');
    repo.remove('a/old.txt');
    repo.remove('a/becomes-folder');
    repo.write({
      'other.txt': 'not staged\n',
      'b/file.txt': 'half',
      'a/file.txt': 'late\n',
      'a/becomes-folder/é x': 'y',
    });
    await deliverTask(repo, 'a');
    const { ready, drifted } = await assertIntegrates(repo, 'a');
    assert.deepEqual([ready, drifted], [['c'], ['b']]);
    assert.equal(repo.git('status', '--porcelain'), 'M b/file.txt\nMM other.txt');
    assert.deepEqual([repo.git('show', ':other.txt'), repo.git('show', 'main:a/file.txt')], ['staged', 'late']);
  });

  it('writes deletions, modes and links, and only the changes of a task that merged its target', async () => {
    const repo = project({ files: { 'a/gone/old.txt': 'old' } });
    const tree = await claim(repo.worktree('a'), 'a');
    tree.remove('a/gone');
    tree.write({ 'a/gone': 'now a file', 'a/run.sh': 'exit 0\n' });
    if (process.platform !== 'win32') {
      fs.chmodSync(tree.path('a/run.sh'), 0o755);
      fs.symlinkSync('run.sh', tree.path('a/link'));
    }
    repo.write({ 'other.txt': 'moved\n' }).commit();
    tree.commit().git('merge', '-q', '--no-edit', 'main');
    const { delivery } = await deliverTask(tree, 'a');
    assert.deepEqual(
      delivery.artifacts.filter((file) => !file.path.startsWith('a/')),
      [],
    );
    await assertIntegrates(repo, 'a');
    assert.deepEqual(
      [repo.git('diff', '--name-only', 'a', 'main', '--'), repo.git('status', '--porcelain')],
      ['.remit/done/a.md', ''],
    );
  });

  it('refuses to overwrite an uncommitted change in the checkout', async () => {
    const repo = project();
    await delivered(repo.worktree('a'), 'a', { 'a/new/file': 'x' }, TICKED.a);
    repo.write({ 'page.md': 'my notes\n', 'a/new': 'a file where a folder must go' });
    const [result] = (await integrate(repo, 'a')).results;
    assert.equal(verdictOf(result), 'conflict checkout_in_the_way checkout_in_the_way');
    assert.deepEqual([repo.read('page.md'), repo.git('rev-list', '--count', 'main')], ['my notes\n', '1']);
  });

  it('waits for a merge on the target to end', async () => {
    const repo = project();
    await delivered(repo.worktree('a'), 'a');
    repo.worktree('side').write({ 'other.txt': 'side\n' }).commit();
    repo.git('merge', '-q', '--no-ff', '--no-commit', 'side');
    assert.equal(verdictOf((await integrate(repo, 'a')).results[0]), 'conflict checkout_in_the_way');
  });

  it('undoes its files when the branch moves at the last moment, and lands on top', async function () {
    if (process.platform === 'win32') this.skip();
    const repo = project();
    await delivered(repo.worktree('a'), 'a', undefined, TICKED.a);
    const late = repo.git('commit-tree', '-m', 'Late', '-p', 'main', 'main^{tree}');
    // Git runs this hook once the landing has staged its files.
    const hook = `#!/bin/sh\ntest -f .git/remit/gate/landing.json || exit 0\nrm "$0"\ngit update-ref refs/heads/main ${late}\n`;
    fs.chmodSync(repo.write({ '.git/hooks/post-index-change': hook }).path('.git/hooks/post-index-change'), 0o755);
    await assertIntegrates(repo, 'a');
    assert.deepEqual([repo.git('rev-parse', 'main~'), repo.git('status', '--porcelain')], [late, '']);
    assert.ok(readLog((await as(repo)).snapshot, 100).some(({ type }) => type === 'integration_undone'));
  });

  it('takes a task that committed an early version on the target', async () => {
    const repo = await claim(project(), 'a');
    repo.write({ 'a/file.txt': 'early\n', 'a/done.txt': 'x' }).commit();
    await deliverTask(repo.write({ 'a/file.txt': 'late\n' }), 'a');
    await assertIntegrates(repo, 'a');
    assert.deepEqual(changedBy(repo), ['.remit/done/a.md', 'a/file.txt']);
  });

  it('lands on a target that is checked out elsewhere or nowhere, from a worktree that is gone', async () => {
    const repo = project({ rules: { target: 'main' } });
    const [a, b] = [await delivered(repo.worktree('a'), 'a'), await delivered(repo.worktree('b'), 'b')];
    const desk = repo.worktree('desk');
    for (const tree of [a, b]) repo.git('worktree', 'remove', '--force', tree.root);
    repo.git('gc', '-q', '--prune=now');
    await assertIntegrates(desk, 'a');
    assert.deepEqual(
      [repo.read('a/file.txt'), repo.git('status', '--porcelain'), desk.read('a/file.txt')],
      ['changed\n', '', 'a\n'],
    );

    repo.git('switch', '-q', '--detach');
    await assert.rejects(integrate(desk, 'b', { commit: false }), { code: 'target_not_checked_out' });
    await assertIntegrates(desk, 'b');
    assert.deepEqual([changedBy(repo), repo.read('b/file.txt')], [['.remit/done/b.md', 'b/file.txt'], 'b\n']);
  });

  it('brings a new contract along, and makes the first commit of a repository', async () => {
    const repo = folderAt(tempDir()).write(projectFiles());
    repo.git('init', '-q');
    const { results } = await assertIntegrates(await delivered(repo, 'a'), 'a');
    assert.deepEqual(results[0].notes.map(({ code }) => code).slice(0, 3), [
      'contract_new',
      'integration_uncommitted',
      'target_empty',
    ]);
    assert.deepEqual(changedBy(repo), ['.remit/done/a.md', '.remit/tasks/a.json', 'a/file.txt']);
  });

  it("checks a folder without git apart from other tasks' work", async () => {
    const folder = folderAt(tempDir()).write(
      projectFiles({
        rules: globalCheck('git diff --no-index --quiet b/file.txt b/copy.txt'),
        files: { 'b/copy.txt': 'b\n' },
      }),
    );
    await claim(folder, 'b');
    await delivered(folder.write({ 'b/file.txt': 'half' }), 'a', undefined, TICKED.a);
    const [{ commit, global }] = (await assertIntegrates(folder, 'a')).results;
    assert.deepEqual(
      [commit, global, folder.read('page.md'), folder.read('b/file.txt')],
      [null, 'passed globally', TICKED.a['page.md'], 'half'],
    );
    assert.deepEqual(
      (await endsOf(folder)).map(({ gated }) => gated),
      [true],
    );
  });

  it('stacks results in the working tree with --no-commit', async () => {
    const repo = project();
    for (const task of ['a', 'b']) await delivered(repo.worktree(task), task, undefined, TICKED[task]);
    assert.equal(ok(repo, 'integrate a --no-commit').results[0].commit, null);
    await assert.rejects(integrate(repo, 'b'), { code: 'uncommitted_integration' });
    await assertIntegrates(repo, 'b', { commit: false });
    assert.deepEqual(
      [repo.read('page.md'), repo.git('diff', '--cached'), repo.git('rev-list', '--count', 'main')],
      [PAGE.replaceAll('[ ]', '[x]'), '', '1'],
    );
  });

  it('checks again when the branch moves meanwhile', async () => {
    const repo = project({
      rules: globalCheck('git diff --no-index --quiet other.txt copy.txt'),
      files: { 'copy.txt': 'other\n' },
    });
    await delivered(repo.worktree('a'), 'a');
    const outcomes = [];
    const onResult = ({ outcome }) => outcomes.push(outcome) === 1 && repo.write({ 'other.txt': 'moved\n' }).commit();
    const [result] = (await integrate(repo, 'a', { onResult })).results;
    assert.deepEqual([outcomes, result.integrated], [['passed', 'failed'], false]);
  });

  it('lands only the package that the gate showed', async () => {
    const repo = project();
    const tree = await delivered(repo.worktree('a'), 'a');
    const landing = () => /"remit (integrate .*)"/.exec(repo.remit('gate a').stdout)[1];
    const first = landing();
    await deliverTask(tree.write({ 'a/file.txt': 'unseen\n' }), 'a');
    const { code, json } = repo.remit(`${first} --json`);
    assert.deepEqual([code, json.error.code, repo.read('a/file.txt')], [1, 'package_replaced', 'a\n']);
    assert.equal(repo.remit(`${first} b`).code, 2);
    assert.deepEqual([repo.remit(landing()).code, repo.read('a/file.txt')], [0, 'unseen\n']);
  });

  it('refuses a package that comes while the one that was seen is checked', async () => {
    const repo = project({ rules: globalCheck('exit 0') });
    const tree = await delivered(repo.worktree('a'), 'a');
    const packages = new Map([['a', (await gate(repo, 'a')).package]]);
    const onResult = () => tree.write({ 'a/file.txt': 'unseen\n' }).remit('deliver');
    await assert.rejects(integrate(repo, 'a', { packages, onResult }), { code: 'package_replaced' });
    assert.equal(repo.read('a/file.txt'), 'a\n');
  });

  it('runs one at a time', async () => {
    const repo = project();
    for (const task of ['a', 'b']) await delivered(repo, task, undefined, TICKED[task]);
    const runs = await Promise.all(['a', 'b', 'a'].map((task) => repo.start(`integrate ${task}`).done));
    assert.deepEqual(
      runs.map(({ code, stderr }) => [code, stderr.includes('checked again')]),
      Array(3).fill([0, false]),
    );
    assert.deepEqual([repo.git('rev-list', '--count', 'main'), repo.git('status', '--porcelain')], ['3', '']);
  });

  it('is not needed for a squashed pull request, which the log tells apart', async () => {
    const repo = project();
    const tree = await delivered(repo.worktree('a'), 'a');
    assert.equal(verdictOf(await gate(repo, 'a')), 'accept');
    await finishTask(await as(tree));
    tree.commit();
    repo.git('merge', '-q', '--squash', 'a');
    await endDoneClaims(await as(repo.commit()));
    assert.deepEqual(
      (await endsOf(repo)).map(({ gated }) => gated),
      [false],
    );
  });

  it('takes a package from another machine, once its base is here and nobody else has begun', async () => {
    const base = tempDir();
    const team = teamIn(base, base, projectFiles());
    const [ann, bob] = [team.member('ann'), team.member('bob')];
    ann.write({ 'other.txt': 'newer\n' }).commit();
    await delivered(ann, 'a', { 'a/file.txt': 'changed\r\n', 'a/picture': Buffer.from([0, 255, 1]) }, TICKED.a);
    assert.equal(verdictOf(await gate(bob, 'a')), 'needs_evidence base_missing');
    ann.git('push', '-q');
    bob.git('pull', '-q');

    const context = await as(ann, 'a');
    const { package: id, tree } = context.caller.claim.records.at(-1);
    await recordOn(context, context.caller.claim, { type: 'integrating', package: id, tree });
    assert.equal(verdictOf((await integrate(bob, 'a')).results[0]), 'stop integration_reserved');
    await recordOn(context, context.caller.claim, { type: 'integration_undone', package: id });
    await assertIntegrates(bob, 'a');
    assert.deepEqual(
      [bob.read('a/file.txt'), [...fs.readFileSync(bob.path('a/picture'))]],
      ['changed\r\n', [0, 255, 1]],
    );
  });
});

describe('integrate, when it is killed', () => {
  const killAt = (repo, step) =>
    repo.remit('integrate a', {
      env: {
        NODE_OPTIONS: `--require ${JSON.stringify(path.join(PROJECT, 'test/support/killAtStep.cjs'))}`,
        REMIT_TEST_KILL_AT: String(step),
      },
    }).code !== 0;

  let original;
  before(async () => {
    original = await delivered(project(), 'a', undefined, TICKED.a);
    original.write({ 'other.txt': 'staged\n' }).git('add', 'other.txt');
    original.write({ 'b/file.txt': 'dirty\n' });
  });

  function copy() {
    const repo = folderAt(tempDir());
    fs.cpSync(original.root, repo.root, { recursive: true });
    return repo;
  }

  async function assertFinishes(repo, status) {
    await endDoneClaims(await as(repo));
    await assertIntegrates(repo, 'a');
    assert.deepEqual(
      ['a/file.txt', 'page.md'].map((file) => `${repo.git('show', `main:${file}`)}\n`),
      ['changed\n', TICKED.a['page.md']],
    );
    assert.equal(repo.git('status', '--porcelain', '-uall'), status);
    assert.deepEqual(
      (await endsOf(repo)).map(({ gated }) => gated),
      [true],
    );
  }

  it('loses nothing at any step, and finishes when it is run again', async () => {
    let step = 1;
    for (let repo = copy(); killAt(repo, step); repo = copy(), step++) {
      await assertFinishes(repo, 'M b/file.txt\nM  other.txt');
      assert.equal(repo.git('rev-list', '--count', 'main'), '2');
    }
    assert.ok(step > 8, `Only ${step - 1} steps were killed.`);
  });

  for (const [flags, status] of [
    ['-qm', 'M b/file.txt'],
    ['-qam', ''],
  ]) {
    it(`survives "git commit ${flags}" between the index and the files`, async () => {
      const repo = copy();
      assert.ok(killAt(repo, 3));
      assert.deepEqual([repo.git('show', ':page.md').includes('[x]'), repo.read('page.md')], [true, PAGE]);
      assert.equal(interruptedTask((await as(repo)).snapshot), 'a');
      repo.git('commit', flags, 'Unaware');
      await assertFinishes(repo, status);
    });
  }
});
