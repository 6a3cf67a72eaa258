// Tasks that end in a pull request.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { endDoneClaims, withoutMergedClaims } from '../../src/features/claims/endClaims';
import { releaseClaim } from '../../src/features/claims/lifecycle';
import { deliver } from '../../src/features/delivery/deliver';
import { finishTask } from '../../src/features/delivery/finish';
import { proposeContent, proposeNote } from '../../src/features/proposals/propose';
import { resumeTask } from '../../src/features/start/resume';
import { startTask } from '../../src/features/start/startTask';
import { cleanUpWorktrees } from '../../src/features/worktrees/cleanup';
import { claimInWorktree } from '../../src/features/worktrees/start';
import { follow } from '../support/advice';
import { agentIn } from '../support/agents';
import {
  as,
  assertIntegrates,
  claim,
  delivered,
  deliverTask,
  integrate,
  PAGE,
  project,
  taskFile,
} from '../support/gate';
import { folderAt, repository, tempDir } from '../support/repos';
import { agentOn, conversation, overview } from '../support/sessions';

const squash = (repo, branch) => {
  repo.git('merge', '-q', '--squash', branch);
  repo.git('commit', '-qm', 'Merge');
};
const claimed = async (repo) => (await withoutMergedClaims(await as(repo))).claims.map(({ task }) => task);

describe('integrate --branch', () => {
  it('puts the gated result on a branch, prints the next steps, and ends the claim at the merge', async () => {
    const repo = project();
    const start = repo.git('rev-parse', 'HEAD');
    const tree = await claim(repo.worktree('work'), 'a');
    await proposeContent(await as(tree), 'page.md', Buffer.from(`${PAGE}- more\n`));
    await deliver(await as(tree.write({ 'a/file.txt': 'changed\n' })), { summary: "Don't round $HOME\n\nBecause." });

    const { stdout, code } = repo.remit('integrate a --branch topic');
    assert.equal(code, 0);
    assert.match(stdout, /Files\n {2}modified {2}a\/file.txt\n {2}modified {2}page.md\n/);
    assert.match(stdout, /\n {2}git push -u origin topic\n/);
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${/gh (.*)/.exec(stdout)[1]}`], { encoding: 'utf8' })
      .trim()
      .split('\n');
    assert.deepEqual(words.slice(0, -1), [
      'pr',
      'create',
      '--base',
      'main',
      '--head',
      'topic',
      '--title',
      "Don't round $HOME",
      '--body-file',
    ]);
    assert.match(fs.readFileSync(words.at(-1), 'utf8'), /Because[^]*Accepted at the gate/);
    assert.match(repo.git('log', '-1', '--format=%B', 'topic'), /^Don't round \$HOME\n\nBecause.\n\nRemit-Task: a/);
    assert.equal(repo.git('show', 'topic:page.md'), `${PAGE}- more`);
    assert.deepEqual([repo.git('rev-parse', 'HEAD'), repo.git('status', '--short')], [start, '']);
    assert.match(repo.remit('status --no-radar').stdout, /a +a-owner +on the branch topic/);

    squash(repo, 'topic');
    await endDoneClaims(await as(repo));
    assert.match(repo.remit('log --limit 1').stdout, /integrated a through the gate, package/);
  });

  it("adds a later result, replaces one that is behind, and keeps a reviewer's commit", async () => {
    const repo = project();
    const tree = await delivered(repo.worktree('work'), 'a');
    const again = async (text) => {
      await deliverTask(tree.write({ 'a/file.txt': text }), 'a');
      return (await integrate(repo, 'a', { branch: 'topic' })).results[0];
    };
    const remote = folderAt(tempDir());
    remote.git('init', '-q', '--bare');
    repo.git('remote', 'add', 'origin', remote.root);
    const push = ({ pullRequest }) => repo.git(...pullRequest.commands[0].split(' ').slice(1));
    const first = await again('one\n');
    push(await again('two\n'));
    assert.equal(repo.git('rev-parse', 'topic^'), first.commit);
    repo.write({ 'other.txt': 'moved\n' }).commit();
    await again('two\n');
    assert.equal(repo.git('rev-parse', 'topic^'), repo.git('rev-parse', 'main'));
    push(await again('three\n'));

    // The reviewer adds to a result that has been replaced here, and a push that was printed before must not take that.
    const reviewer = repo.worktree('review');
    reviewer.git('reset', '--hard', 'topic');
    repo.write({ 'other.txt': 'moved again\n' }).commit();
    const replacing = await again('three\n');
    reviewer.write({ 'a/review.txt': 'review\n' }).commit().git('push', 'origin', 'HEAD:topic');
    assert.throws(() => push(replacing), /stale info/);
    push(await again('four\n'));
    remote.git('merge-base', '--is-ancestor', repo.git('rev-parse', 'review'), 'topic');
    assert.deepEqual(
      ['a/file', 'a/review', 'other'].map((name) => remote.git('show', `topic:${name}.txt`)),
      ['four', 'review', 'moved again'],
    );

    repo.git('branch', 'mine');
    for (const branch of ['mine', 'main', 'work'])
      await assert.rejects(integrate(repo, 'a', { branch }), { code: 'branch_in_use' });
    await assert.rejects(integrate(repo, 'a', { branch: 'a..b' }), { code: 'bad_branch' });
  });

  it("keeps a reviewer's wording of a line beside which the target has gained one", async () => {
    const repo = project({ rules: { policy: 'flexible' } });
    await delivered(repo.worktree('work'), 'a', { 'page.md': `${PAGE}- by a\n` });
    await assertIntegrates(repo, 'a', { branch: 'topic' });
    const reviewer = repo.worktree('review');
    reviewer.git('reset', '--hard', 'topic');
    reviewer
      .write({ 'page.md': `${PAGE}- reworded\n` })
      .commit()
      .git('update-ref', 'refs/remotes/origin/topic', 'HEAD');
    repo.write({ 'page.md': `${PAGE}- by b\n` }).commit();
    await assertIntegrates(repo, 'a', { branch: 'topic' });
    assert.equal(repo.git('show', 'topic:page.md'), `${PAGE}- by b\n- reworded`);
  });

  for (const [place, before, after, result] of [
    ['beside', '[ ] b', '[x] b', '- [x] a\n- [x] b'],
    ['on top of', '[x] a', '[x] a, says b', '- [x] a, says b\n- [ ] b'],
  ])
    it(`tells how to pull past another task's line ${place} its own`, async () => {
      const repo = project({ rules: { policy: 'flexible', sharedArtifacts: [] } });
      const [a, b] = [await agentOn(repo, 'a'), await agentOn(repo, 'b')];
      await a.replace('page.md', '[ ] a', '[x] a');
      await b.replace('page.md', before, after);
      await deliverTask(repo, 'a');
      await deliverTask(repo, 'b');
      const notes = (await integrate(repo, 'a', { branch: 'topic' })).results[0].pullRequest.notes.join(' ');
      follow(repo, notes, 'remit undo');
      repo.git('merge', '--ff-only', 'topic');
      follow(repo, notes, 'remit restore');
      await assertIntegrates(repo, 'b');
      assert.deepEqual([repo.read('page.md'), repo.git('status', '--short')], [`# Progress\n\n${result}\n`, '']);
    });

  it('tells no loss of the contract that moves, sets its worktree up on resume, and finds it after a release', async () => {
    const repo = project({
      rules: { policy: 'flexible' },
      files: { '.gitignore': '.env\n', '.worktreeinclude': '.env\n' },
    });
    const other = conversation(repo.write({ '.env': 'KEY=1\n' }), 'other');
    await other.write('.remit/tasks/c.json', taskFile('c'));
    await delivered(repo, 'c');
    const endCommand = await conversation(repo, 'third').begin('Bash', { command: 'npm run build' });
    const { notes } = (await integrate(repo, 'c', { branch: 'topic' })).results[0].pullRequest;
    assert.doesNotMatch((await endCommand()).context ?? '', /restore/);
    assert.deepEqual((await overview(repo)).lost, []);
    follow(repo, notes[0], 'remit');
    assert.equal(folderAt(/-C (\S+)/.exec(notes[0])[1]).read('.env'), 'KEY=1\n');

    await releaseClaim(await as(repo, 'c'));
    const { claim: again } = await startTask(await as(repo), 'c', { patterns: [] });
    assert.deepEqual(again.terms.exclusivePaths, ['c/']);
  });

  it('rebuilds a lost worktree with all of its work, and keeps it when only an earlier result is merged', async () => {
    const repo = project({ rules: { policy: 'flexible' } });
    const tree = folderAt((await claimInWorktree(await as(repo), 'a')).worktree.path);
    tree.write({ 'a/file.txt': 'one\n' }).commit();
    await deliverTask(tree.write({ 'a/file.txt': 'two\n', 'page.md': `${PAGE}- a\n`, 'other.txt': 'by a\n' }), 'a');
    const [{ commit: first }] = (await integrate(repo, 'a', { branch: 'topic' })).results;
    repo.git('worktree', 'remove', '--force', tree.root);
    const rebuilt = folderAt((await resumeTask(await as(repo, 'a'))).worktree.path);
    await deliverTask(rebuilt.write({ 'a/new.txt': 'new\n' }), 'a');
    await integrate(repo, 'a', { branch: 'topic' });
    assert.equal(repo.git('diff', '--name-only', first, 'topic'), '.remit/done/a.md\na/new.txt');
    squash(repo, first);
    assert.match(repo.remit('status --no-radar').stdout, /a: It was merged without its last delivery/);
    assert.deepEqual((await cleanUpWorktrees(await as(repo)))[0].kept.files, ['a/new.txt']);
  });

  it("moves the task's work from the target's checkout to a worktree, so that it can be pulled", async () => {
    const repo = project({ rules: { policy: 'flexible' }, files: { 'app.js': 'one\ntwo\n' } });
    repo.write({ '.remit/tasks/c.json': taskFile('c') });
    const [agent, other] = [await agentOn(repo, 'c'), conversation(repo, 'other')];
    await agent.write('c/new.txt', 'new\n');
    await agent.replace('page.md', '[ ] a', '[x] a');
    await agent.replace('app.js', 'one', 'one by c');
    await other.replace('app.js', 'two', 'two by another');
    repo.git('add', 'c');
    await deliverTask(repo, 'c');
    await assertIntegrates(repo, 'c', { branch: 'topic' });
    assert.deepEqual([repo.git('status', '--short'), repo.read('app.js')], ['M app.js', 'one\ntwo by another\n']);
    assert.deepEqual((await overview(repo)).lost, []);

    assert.equal(repo.remit(['run', 'c', '--', 'node', '-e', "fs.appendFileSync('c/new.txt', 'more\\n')"]).code, 0);
    assert.equal(repo.remit('deliver c').code, 0);
    await assertIntegrates(repo, 'c', { branch: 'topic' });
    repo.git('checkout', 'app.js');
    repo.git('merge', '--ff-only', 'topic');
    assert.deepEqual(
      [repo.read('c/new.txt'), repo.read('app.js'), await claimed(repo)],
      ['new\nmore\n', 'one by c\ntwo\n', []],
    );
    assert.equal((await cleanUpWorktrees(await as(repo)))[0].kept, null);
  });
});

describe('finish on a branch', () => {
  it('writes the proposals, which the commit hook then lets through, and refuses one that clashes', async () => {
    const tree = await claim(project().worktree('work'), 'a');
    await proposeContent(await as(tree), 'page.md', Buffer.from(PAGE.replace('[ ] a', '[x] a')));
    await proposeNote(await as(tree), 'page.md', 'Say more');
    tree.write({ 'page.md': PAGE.replace('[ ] a', '[?] a') });
    await assert.rejects(finishTask(await as(tree)), { code: 'shared_write_clash' });

    tree.write({ 'page.md': `${PAGE}- more\n` });
    const { applied, unapplied } = await finishTask(await as(tree));
    assert.deepEqual([applied, unapplied], [['page.md'], ['page.md']]);
    assert.equal(tree.read('page.md'), `${PAGE.replace('[ ] a', '[x] a')}- more\n`);
    tree.git('add', '-A');
    assert.equal(tree.remit('check --staged').code, 0);
  });
});

describe('a branch that is merged with no done record', () => {
  const committed = async () => {
    const repo = project({ b: { dependsOn: ['a'] } });
    const tree = await claim(repo.worktree('work'), 'a');
    return { repo, tree: tree.write({ 'a/file.txt': 'changed\n' }).commit() };
  };

  it('is merged once squashed, though the target has gone on, and what waited for it can land', async () => {
    const { repo } = await committed();
    repo.write({ 'other.txt': 'moved\n' }).commit();
    assert.deepEqual(await claimed(repo), ['a']);
    squash(repo, 'work');
    repo.write({ 'a/file.txt': 'changed again\n' }).commit();
    assert.match(repo.remit('status --no-radar').stdout, /Done\n {2}a \(merged\)/);
    await assertIntegrates(await delivered(repo, 'b'), 'b');
    await claim(repo, 'a');
  });

  it('is merged after a true merge, but not while it has more work or a session', async () => {
    const { repo, tree } = await committed();
    repo.git('merge', 'work');
    tree.write({ 'a/more.txt': 'more\n' });
    assert.deepEqual(await claimed(repo), ['a']);
    tree.remove('a/more.txt');
    const agent = conversation(tree, 'agent');
    await agent.hook('SessionStart');
    assert.match(repo.remit('status --no-radar').stdout, /a: It is merged/);
    await agent.hook('SessionEnd');
    assert.deepEqual(await claimed(repo), []);
  });

  it('is merged with what a reviewer changed on the remote branch', async () => {
    const { repo } = await committed();
    const reviewer = repo.worktree('review');
    reviewer.git('reset', '--hard', 'work');
    reviewer.write({ 'a/file.txt': 'reworded\n' }).commit().git('update-ref', 'refs/remotes/origin/work', 'HEAD');
    squash(repo, 'review');
    assert.deepEqual(await claimed(repo), []);
  });

  it('is not merged where it has only followed the target, or thrown its work away', async () => {
    const { repo, tree } = await committed();
    repo.write({ 'a/file.txt': 'by somebody else\n' }).commit();
    tree.git('reset', '--hard', 'main');
    assert.deepEqual(await claimed(repo), ['a']);
  });

  it('is merged by its package where branch and worktree are gone', async () => {
    const { repo, tree } = await committed();
    await deliverTask(tree, 'a');
    squash(repo, 'work');
    repo.git('worktree', 'remove', tree.root);
    repo.git('branch', '-D', 'work');
    assert.equal(agentIn(repo).ask('a/file.txt'), undefined);
    assert.deepEqual(await claimed(repo), []);
  });
});

describe('an uncommitted contract', () => {
  it("moves into the task's worktree, so that it blocks no pull, and comes back at a release", async () => {
    const repo = repository().write({ '.remit/tasks/c.json': taskFile('c'), '.remit/tasks/d.json': taskFile('d') });
    repo.write({ '.remit/integration.yaml': 'policy: flexible\n' });
    const { worktree } = await claimInWorktree(await as(repo), 'c');
    await claimInWorktree(await as(repo), 'd');
    folderAt(worktree.path).write({ 'c/file.txt': 'c\n' }).commit();
    repo.git('merge', '--ff-only', worktree.branch);
    await releaseClaim(await as(repo, 'd'));
    assert.equal(repo.git('status', '--short'), '?? .remit/integration.yaml\n?? .remit/tasks/d.json');
    const cleaned = await cleanUpWorktrees(await as(repo));
    assert.deepEqual(
      cleaned.map(({ kept }) => kept),
      [null, null],
    );
  });
});
