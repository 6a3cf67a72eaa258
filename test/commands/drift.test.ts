import assert from 'node:assert/strict';
import { openContext } from '../../src/core/context';
import { judge } from '../../src/core/ownership/rules/verdict';
import { claimTask } from '../../src/features/claims/claim';
import { deliver } from '../../src/features/delivery/deliver';
import { acknowledgeDrift, driftContents, readDrift } from '../../src/features/drift/drift';
import { readWatch } from '../../src/features/drift/store/inputWatch';
import { noteRefusals } from '../../src/features/edits/note';
import { noticesFor } from '../../src/features/guard/notices';
import { proposeNote } from '../../src/features/proposals/propose';
import { observeClaims } from '../../src/features/status/observe';
import { bookshop, contract, repository, until } from '../support/repos';

const project = (fields = {}) =>
  repository({
    '.remit/tasks/a.json': contract({ exclusivePaths: ['src/a/'], inputSnapshot: ['docs/', 'src/'], ...fields }),
    'docs/api.md': 'one\ntwo\n',
    'src/a/a.js': 'a\n',
  });
const open = (tree, task = 'a') => openContext(tree.root, { task });
const claim = async (tree, task = 'a') => assert.ok((await claimTask(await open(tree, task), task)).claim);
const notices = async (tree) => noticesFor(await open(tree));

async function drift(tree) {
  const { snapshot, caller } = await open(tree);
  return (await readDrift(snapshot, caller.claim)).map(({ where, path }) => `${where} ${path}`);
}

describe('drift', () => {
  it('shows the diff, and keeps the evidence stale until the owner has delivered again', async () => {
    const repo = project();
    repo.write({ 'docs/api.md': 'one\nnever committed\n' });
    await claim(repo);
    await deliver(await open(repo));
    repo.write({ 'docs/api.md': 'one\nthree\n' });

    const shown = repo.remit('drift');
    assert.equal(shown.code, 1);
    assert.match(shown.stdout, /^-never committed\n\+three$[^]*docs\/api.md in its worktree[^]*stale/m);
    assert.equal(repo.remit('acknowledge --json').json.evidenceStale, true);
    const { delivery } = await deliver(await open(repo));
    assert.deepEqual(delivery.acknowledged[0].paths, ['docs/api.md']);
    assert.deepEqual(repo.remit('drift --json').json, { task: 'a', drift: [], evidenceStale: false });
  });

  it("counts new and deleted inputs, but neither the task's own edits nor line ends", async () => {
    const repo = project();
    await claim(repo);
    repo.write({ 'src/a/a.js': 'mine\n', 'src/a/new.js': '', 'docs/api.md': 'one\r\ntwo\r\n' });
    assert.deepEqual(await drift(repo), []);
    repo.write({ 'docs/new.md': '' }).remove('docs/api.md');
    assert.deepEqual(await drift(repo), ['tree docs/api.md', 'tree docs/new.md']);
  });

  it('follows the target, and does not ask twice about one change', async () => {
    const repo = project();
    repo.git('config', 'core.autocrlf', 'true');
    const tree = repo.worktree('a');
    await claim(tree);
    tree.write({ 'src/a/a.js': 'mine\n' }).commit();
    repo.write({ 'README.md': '' }).commit();
    assert.deepEqual(await drift(tree), []);

    repo.write({ 'docs/api.md': 'one\nthree\n' }).commit();
    assert.deepEqual(await drift(repo), ['target docs/api.md']);
    await acknowledgeDrift(await open(tree));
    assert.deepEqual(await drift(tree), []);
    tree.git('merge', '--no-edit', 'main');
    assert.deepEqual(await drift(tree), []);

    repo.write({ 'docs/api.md': 'one\nfour\n' }).commit();
    const { snapshot, caller } = await open(tree);
    const [second] = await readDrift(snapshot, caller.claim);
    assert.deepEqual(await driftContents(snapshot, caller.claim, second), {
      before: 'one\nthree\n',
      after: 'one\nfour\n',
    });
    tree.git('merge', '--no-edit', 'main');
    assert.deepEqual(await drift(tree), ['tree docs/api.md']);
  });

  it('does not acknowledge more than the owner saw', async () => {
    const repo = project();
    await claim(repo);
    repo.append('docs/api.md', 'seen\n');
    const context = await open(repo);
    const seen = await readDrift(context.snapshot, context.caller.claim);
    repo.append('docs/api.md', 'unseen\n');
    await assert.rejects(acknowledgeDrift(context, seen), { code: 'input_drifted' });
  });

  it('tells a hook of every kind of change, from file times alone', async () => {
    const repo = project({ inputSnapshot: ['docs/**/*.md', 'src/a/a.js', 'later.md', 'src/*.js'] });
    const tree = repo.worktree('a');
    await claim(tree);
    const isWatched = async () => {
      const { snapshot, caller } = await open(tree);
      return readWatch(snapshot.location, caller.claim);
    };
    const changes = {
      'docs/api.md in its worktree[^]*> \\+3': () => tree.append('docs/api.md', '3\n'),
      'docs/deep/new.md in': () => tree.write({ 'docs/deep/new.md': '' }),
      'later.md in': () => tree.write({ 'later.md': '' }),
      'src/b.js on main': () => repo.write({ 'src/b.js': 'b\n' }).commit().git('pack-refs', '--all'),
    };
    for (const [expected, change] of Object.entries(changes)) {
      await until(async () => (await notices(tree)).length === 0 && isWatched());
      change();
      const [notice] = await notices(tree);
      assert.match(notice.text, new RegExp(expected));
      assert.equal((await notices(tree))[0].key, notice.key);
      await acknowledgeDrift(await open(tree));
    }
  });

  it("reaches an agent once, also when it works in another worktree than its own folder's", () => {
    const repo = project();
    repo.remit('claim a --worktree');
    const input = JSON.stringify({
      session_id: 's',
      cwd: repo.root,
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'ls' },
    });
    const heard = () => repo.remit('hook claude', { input, env: { REMIT_TASK: 'a' } }).stdout;
    assert.doesNotMatch(heard(), /changed/);
    repo.write({ 'docs/api.md': 'one\nthree\n' }).commit();
    assert.match(heard(), /docs\/api.md on main.*> -two.*> \+three/);
    assert.doesNotMatch(heard(), /changed/);
  });

  it('reports the stop conditions that hold, and only declared ones', async () => {
    const repo = bookshop();
    await claim(repo, 'cart-model');
    await claim(repo, 'search');
    const context = await open(repo, 'cart-model');
    const reasons = async () =>
      [...(await observeClaims((await open(repo)).snapshot)).values()].map(({ stopReasons }) =>
        stopReasons.map(({ condition, paths }) => `${condition} ${paths}`),
      );
    assert.deepEqual(await reasons(), [[], []]);

    repo.append('docs/api.md', 'more\n');
    const tried = ['src/search/search.js', 'docs/progress.md'];
    noteRefusals(
      context,
      tried.map((file) => judge(file, context.caller, context.snapshot)),
    );
    assert.deepEqual(await reasons(), [
      ['input-drift docs/api.md', 'ownership-conflict src/search/search.js', 'shared-artifact-needed docs/progress.md'],
      [],
    ]);
    await proposeNote(context, 'docs/progress.md', 'Tick the cart');
    assert.deepEqual(await reasons(), [['input-drift docs/api.md'], []]);

    const undeclared = project({ stopConditions: ['ownership-conflict'] });
    await claim(undeclared);
    undeclared.append('docs/api.md', 'more\n');
    const [observed] = (await observeClaims((await open(undeclared)).snapshot)).values();
    assert.deepEqual([observed.drift.length, observed.stopReasons], [1, []]);
  });
});
