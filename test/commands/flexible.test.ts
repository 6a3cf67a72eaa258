// The flexible policy: files that no claim holds are open to every task, line by line.
import assert from 'node:assert/strict';
import { claimTask } from '../../src/features/claims/claim';
import { resumeClaim } from '../../src/features/claims/lifecycle';
import { deliver } from '../../src/features/delivery/deliver';
import { overruleFindings } from '../../src/features/gate/rulings';
import {
  as,
  assertIntegrates,
  claim,
  delivered,
  deliverTask,
  gate,
  integrate,
  project,
  taskFile,
  verdictOf,
} from '../support/gate';
import { conversation, overview, writers } from '../support/sessions';

const CODE = 'import one\n\nfirst\nsecond\nthird\n';
const flexible = (files = {}, rules = {}) =>
  project({ rules: { policy: 'flexible', ...rules }, files: { 'app.js': CODE, ...files } });

/** An agent that works on a task, in the tree given. */
async function agentOn(tree, task) {
  const { claim: held } = await claimTask(await as(tree), task);
  const agent = conversation(tree, `agent-${task}`);
  await (
    await agent.begin('Bash', { command: `remit claim ${task}` })
  )({ tool_response: { stdout: `Claim id: ${held.id}` } });
  return agent;
}

const addedBy = (repo, revision) =>
  repo.git('show', '--format=', '-U0', revision, '--', '.', ':!.remit').match(/^[+-](?![+-]{2} ).*/gm);
const refusalOf = async (agent, repo, file) =>
  (await agent.ask('Write', { file_path: repo.path(file), content: '' })).refusal;

describe('the flexible policy', () => {
  it("opens unnamed and shared files, and keeps claims, plans and Remit's own files closed", async () => {
    const repo = flexible({ '.remit/tasks/c.json': taskFile('c') });
    const [a] = [await agentOn(repo, 'a'), await agentOn(repo, 'b')];
    for (const file of ['app.js', 'new/file.js', 'page.md']) assert.equal(await refusalOf(a, repo, file), undefined);
    for (const file of ['b/file.txt', 'c/file.txt', '.remit/integration.yaml', '.remit/done/b.md'])
      assert.match(await refusalOf(a, repo, file), /refused this edit/, file);
    assert.equal(await refusalOf(conversation(repo, 'idle'), repo, 'page.md'), undefined);
  });

  it('gives an agent no rights from having the name of the integrator', async () => {
    const repo = flexible({}, { owner: 'a-owner' });
    assert.match(await refusalOf(await agentOn(repo, 'a'), repo, '.remit/integration.yaml'), /shared artifact/);
  });

  it('lands neighbouring lines of two tasks one by one, as they stand, and leaves a third writer on disk', async () => {
    const repo = flexible();
    const [a, b] = [await agentOn(repo, 'a'), await agentOn(repo, 'b')];
    await a.replace('app.js', 'import one\n', 'import one\nimport a\n');
    await b.replace('app.js', 'import one\n', 'import one\nimport b\n');
    await a.replace('page.md', '# Progress\n', '# Progress\nby a\n');
    await b.replace('page.md', '# Progress\n', '# Progress\nby b\n');
    await conversation(repo, 'idle').replace('app.js', 'third', 'third, in passing');
    const disk = () => ['app.js', 'page.md'].map(repo.read);
    const before = disk();

    const { delivery, clashes } = await deliverTask(repo, 'a');
    assert.deepEqual([delivery.alsoEdited, delivery.sharedWrites.map(({ path }) => path)], [['app.js'], ['page.md']]);
    assert.deepEqual([clashes, (await deliverTask(repo, 'b')).clashes], [[], []]);
    const { results } = await assertIntegrates(repo, ['a', 'b']);

    assert.deepEqual(
      results[1].files.map(({ path }) => path),
      ['app.js', 'page.md'],
    );
    assert.deepEqual(
      [addedBy(repo, 'HEAD^'), addedBy(repo, 'HEAD')],
      [
        ['+import a', '+by a'],
        ['+import b', '+by b'],
      ],
    );
    assert.deepEqual(disk(), before);
    assert.equal(repo.git('status', '--short'), 'M app.js');
    assert.deepEqual(await writers(repo, 'app.js'), ['claude-3: third, in passing']);
  });

  it("packages a task's lines alone after another has landed, and notices a later change of them", async () => {
    const repo = flexible();
    const [a, b] = [await agentOn(repo, 'a'), await agentOn(repo, 'b')];
    await a.replace('app.js', 'first', 'first by a');
    await b.replace('app.js', 'third', 'third by b');
    await deliverTask(repo, 'a');
    await assertIntegrates(repo, 'a');
    const { delivery } = await deliverTask(repo, 'b');
    assert.deepEqual(
      delivery.artifacts.map(({ linesAdded }) => linesAdded),
      [1],
    );

    await resumeClaim(await as(repo, 'b'));
    await b.replace('app.js', 'second', 'second by b');
    assert.equal(verdictOf(await gate(repo, 'b')), 'needs_evidence changed_after_delivery');
    await overruleFindings(await as(repo), 'b', { code: 'changed_after_delivery', reason: 'Later' });
    await integrate(repo, 'b');
    assert.match(repo.read('app.js'), /first by a\nsecond by b\nthird by b/);
  });

  it('lands a task after the one whose line it changed', async () => {
    const repo = flexible();
    const [a, b] = [await agentOn(repo, 'a'), await agentOn(repo, 'b')];
    await a.replace('app.js', 'second', 'second by a');
    await b.replace('app.js', 'second by a', 'second by both');
    await deliverTask(repo, 'a');
    await deliverTask(repo, 'b');
    assert.equal(verdictOf(await gate(repo, 'b')), 'stop builds_on_uncommitted');
    await assertIntegrates(repo, ['b', 'a']);
    assert.deepEqual(addedBy(repo, 'HEAD'), ['-second by a', '+second by both']);
    assert.equal(repo.git('status', '--short'), '');
  });

  it('names lines that only the time speaks for, and takes them when told', async () => {
    const repo = flexible();
    const a = await agentOn(repo, 'a');
    await a.replace('app.js', 'first', 'first by a');
    await a.shell('npm run generate', () => repo.append('app.js', 'generated\n'));
    assert.deepEqual((await deliverTask(repo, 'a')).delivery.unattributed, [{ path: 'app.js', change: 'modified' }]);
    const { delivery } = await deliver(await as(repo, 'a'), { include: ['app.js'] });
    assert.deepEqual([delivery.unattributed, delivery.artifacts[0].linesAdded], [[], 2]);
  });

  it("merges worktrees' tasks into a checkout that has uncommitted lines, and tells of a clash before either lands", async () => {
    const repo = flexible({ 'package.json': '{\n  "a": 1,\n  "z": 1\n}\n' });
    const person = conversation(repo, 'idle');
    await person.replace('app.js', 'import one', 'import none');
    const [a, b] = [await claim(repo.worktree('a'), 'a'), await claim(repo.worktree('b'), 'b')];
    a.write({
      'app.js': CODE.replace('third', 'third by a'),
      'package.json': '{\n  "a": 1,\n  "m": 1,\n  "z": 1\n}\n',
    });
    b.write({
      'app.js': CODE.replace('third', 'third by b'),
      'package.json': '{\n  "a": 1,\n  "n": 1,\n  "z": 1\n}\n',
    });
    await deliverTask(a, 'a');
    assert.deepEqual((await deliverTask(b, 'b')).clashes, [{ task: 'a', files: ['app.js'] }]);
    assert.match(repo.remit('status --no-radar').stdout, /a: It clashes with b in app.js/);
    assert.match((await gate(repo, 'a')).notes[0].message, /clashes with b/);

    await deliverTask(b.write({ 'app.js': CODE }), 'b');
    await assertIntegrates(repo, ['a', 'b']);
    assert.deepEqual(Object.keys(JSON.parse(repo.read('package.json'))), ['a', 'm', 'n', 'z']);
    assert.equal(repo.read('app.js'), 'import none\n\nfirst\nsecond\nthird by a\n');
    assert.deepEqual(await writers(repo, 'app.js'), ['claude-1: import none']);
    assert.deepEqual((await overview(repo)).lost, []);
  });

  it('does not land over an uncommitted change of the same line', async () => {
    const repo = flexible();
    await delivered(repo.worktree('a'), 'a', { 'app.js': CODE.replace('third', 'theirs') });
    repo.write({ 'app.js': CODE.replace('third', 'mine') });
    assert.equal(
      verdictOf(await integrate(repo, 'a').then(({ results }) => results[0])),
      'conflict checkout_in_the_way',
    );
    assert.match(repo.read('app.js'), /mine/);
  });

  it('is the same at the commit hook and in the check of a pull request', async () => {
    const tree = await claim(flexible().worktree('a'), 'a');
    const verdicts = (args) => tree.remit(`check ${args} --json`).json.map(({ path, verdict }) => `${path} ${verdict}`);
    tree.write({ 'app.js': '', 'page.md': '', 'b/file.txt': '' }).git('add', '-A');
    const expected = ['app.js ok', 'b/file.txt foreign', 'page.md ok'];
    assert.deepEqual(verdicts('--staged'), expected);
    tree.commit();
    assert.deepEqual(verdicts('--base main'), expected);
  });
});
