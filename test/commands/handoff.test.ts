import assert from 'node:assert/strict';
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { contract, folderAt, repository, tempDir } from '../support/repos';
import { ok, tasks, teamIn } from '../support/teams';

const LINES = '1\n2\n3\n4\n5\n6\n7\n';

/** Alice holds `a` in a worktree of her own. The main worktree is the receiver's. */
function begun(files = {}) {
  const repo = repository({
    '.remit/tasks/a.json': contract({ owner: 'alice', exclusivePaths: ['a/', 'b/'], inputSnapshot: ['spec.md'] }),
    'a/a.txt': LINES,
    'a/old.txt': 'old\n',
    'spec.md': 'spec\n',
    ...files,
  });
  const sender = repo.worktree('alice');
  const { claim } = sender.remit('claim a --json').json;
  sender.write({ 'a/a.txt': LINES.replace('1', 'one') });
  return { repo, sender, claim };
}

const offer = (tree, ...flags) => tree.remit(['handoff', '--to', 'bob', '--json', ...flags]).json;
const accept = (tree, ...flags) => tree.remit(['handoff', 'accept', 'a', '--json', ...flags]).json;
const delivered = (tree) => tree.remit('deliver --json').json;
const pathsOf = (files) => files.map(({ path }) => path);

describe('handoff', () => {
  for (const isCommitted of [true, false]) {
    it(`does not show the receiver drift that the sender acknowledged, ${isCommitted ? '' : 'un'}committed as it was`, () => {
      const repo = repository({
        '.remit/tasks/a.json': contract({ owner: 'alice', exclusivePaths: ['a/'], inputSnapshot: ['spec.md'] }),
        'spec.md': 'spec\n',
      });
      repo.remit('claim a');
      repo.write({ 'spec.md': 'better\n' });
      if (isCommitted) repo.commit();
      repo.write({ 'a/a.txt': 'a\n' }).remit('acknowledge');
      offer(repo);
      const receiver = folderAt(accept(repo, '--worktree').worktree.path);
      const drift = () => receiver.remit('drift --json').json.drift.map(({ path, where }) => `${path} ${where}`);
      assert.deepEqual(drift(), []);
      repo.write({ 'spec.md': 'newer\n' }).git('commit', '-m', 'Newer', 'spec.md');
      assert.deepEqual(drift(), ['spec.md target']);
    });
  }
  it("moves the claim with its work, decisions and drift, and ends the sender's right to write", () => {
    const { repo, sender, claim } = begun();
    const binary = Buffer.from([0, 255, 13, 10]);
    sender.commit().write({ 'b/naïve file.bin': binary }).remove('a/old.txt');
    sender.remit(['decide', 'Round down', '--evidence', 'ADR-1', '--rejected', 'Round up']);
    const { handoff } = offer(sender, '--goal', 'Discounts', '--next', 'Gift cards');
    assert.deepEqual(pathsOf(handoff.artifacts), ['a/a.txt', 'a/old.txt', 'b/naïve file.bin']);
    assert.ok(!JSON.stringify(handoff).includes(sender.root));
    assert.match(
      repo.remit('handoff show a').stdout,
      /Discounts[^]*Gift cards[^]*Round down; evidence: ADR-1; rejected: Round up/,
    );

    repo
      .write({ 'a/a.txt': LINES.replace('7', 'seven'), 'spec.md': 'new\n' })
      .commit()
      .write({ 'mine.txt': '' });
    repo.git('add', 'mine.txt');
    assert.equal(accept(repo).claim.owner, 'bob');
    assert.equal(repo.read('a/a.txt'), LINES.replace('1', 'one').replace('7', 'seven'));
    assert.deepEqual(fs.readFileSync(repo.path('b/naïve file.bin')), binary);
    assert.equal(repo.git('diff', '--cached', '--name-only'), 'mine.txt');
    assert.equal(sender.read('a/a.txt'), LINES.replace('1', 'one'));

    const verdict = (env) => sender.remit('check a/a.txt --json', { env }).json[0].verdict;
    assert.deepEqual([verdict({ REMIT_CLAIM: claim.id }), verdict({})], ['suspended', 'foreign']);
    const { artifacts, decisions, drift, amendments } = delivered(repo);
    assert.deepEqual(pathsOf(artifacts), pathsOf(handoff.artifacts));
    assert.deepEqual([decisions[0].rejected, pathsOf(drift), amendments], [['Round up'], ['spec.md'], []]);
    assert.match(repo.remit('log').stdout, /offered a to bob: Discounts[^]*accepted the handoff of a from alice/);
  });

  it('passes on a narrower scope, and never a wider one', () => {
    const { repo, sender } = begun();
    sender.write({ 'b/b.txt': 'b\n' });
    assert.equal(offer(sender, '--scope', '**/*.txt').error.code, 'scope_too_wide');
    assert.deepEqual(offer(sender, '--scope', 'b').handoff.leftBehind, ['a/a.txt']);
    assert.deepEqual(accept(repo).claim.exclusivePaths, ['b']);
    assert.equal(repo.git('status', '--short'), '?? b/');
  });

  it('refuses an offer that was altered or overtaken by later work', () => {
    const { repo, sender } = begun();
    for (const file of ['changes.patch', 'handoff.json']) {
      repo.append(`.git/remit/handoffs/${offer(sender).handoff.id}/${file}`, '\n');
      assert.equal(accept(repo).error.code, 'handoff_altered');
    }
    offer(sender);
    sender.write({ 'a/later.txt': '' });
    assert.deepEqual(accept(repo).files, ['a/later.txt']);
    assert.equal(repo.git('status', '--short'), '');
  });

  it("overwrites none of the receiver's files, and undoes its own when the claim is refused", () => {
    const { repo, sender } = begun();
    offer(sender.write({ 'b/dir/new.txt': 'new\n', 'b/file': 'theirs\n' }));
    for (const file of ['a/a.txt', 'b/dir', 'b/file/inner']) {
      repo.write({ [file]: 'mine\n' });
      const { error, files } = accept(repo);
      assert.deepEqual([error.code, files, repo.read(file)], ['files_in_the_way', [file], 'mine\n']);
      repo.git('stash', '--include-untracked');
    }
    repo.write({ 'a/own.txt': '' });
    assert.deepEqual(accept(repo).reasons, ['dirty_files_unclassified']);
    assert.equal(repo.git('status', '--short'), '?? a/own.txt');

    repo.write({ 'a/a.txt': 'rewritten\n' }).commit();
    assert.equal(accept(repo).error.code, 'work_conflicts');
    const tree = folderAt(accept(repo, '--worktree').worktree.path);
    assert.deepEqual(pathsOf(delivered(tree).artifacts), ['a/a.txt', 'b/dir/new.txt', 'b/file']);
  });

  it("needs only its folder and the base, and runs nothing of the sender's", () => {
    const { repo, sender } = begun({ '.remit/integration.yaml': 'setup: node setup.js\n', 'setup.js': '' });
    const script = 'require("fs").writeFileSync("ran", "")';
    sender.write({ 'setup.js': script, '.remit/integration.yaml': 'setup: node setup.js --sender\n' });
    assert.deepEqual(offer(sender).handoff.leftBehind, ['.remit/integration.yaml']);
    repo.git('worktree', 'remove', '--force', sender.root);
    repo.git('gc', '--quiet', '--prune=now');

    const { worktree } = accept(repo, '--worktree');
    const tree = folderAt(worktree.path);
    assert.deepEqual(
      [worktree.setup.command, tree.exists('ran'), tree.read('setup.js')],
      ['node setup.js', false, script],
    );
  });

  it('goes to another machine with its proposals, once the base is there', () => {
    const base = tempDir();
    const files = {
      ...tasks({ a: { owner: 'alice' } }),
      '.remit/integration.yaml': 'owner: lead\nsharedArtifacts: [notes.md]\n',
    };
    const team = teamIn(base, pathToFileURL(base).href, files);
    const [alice, bob] = [team.member('alice'), team.member('bob')];
    alice.write({ 'README.md': '' }).commit();
    ok(alice, 'claim a');
    ok(alice.write({ 'a/a.txt': 'begun\n' }), 'propose notes.md --note Tick');
    offer(alice);
    assert.equal(accept(bob).error.code, 'base_missing');
    alice.git('push', '--quiet');
    bob.git('fetch', '--quiet');

    assert.equal(accept(bob).claim.owner, 'bob');
    const { artifacts, sharedWrites } = delivered(bob);
    assert.deepEqual([pathsOf(artifacts), sharedWrites], [['a/a.txt'], [{ path: 'notes.md', note: 'Tick' }]]);
    ok(alice, 'sync');
    assert.equal(alice.remit('check a/a.txt --json').json[0].verdict, 'foreign');
  });

  it('gives the task to one of two receivers, and leaves the other clean', async () => {
    const { repo, sender } = begun();
    offer(sender);
    const receivers = [repo, repo.worktree('other')];
    const results = await Promise.all(receivers.map((tree) => tree.start('handoff accept a').done));
    assert.deepEqual(results.map(({ code }) => code).sort(), [0, 1]);
    assert.deepEqual(
      receivers.map((tree) => tree.git('status', '--short') !== ''),
      results.map(({ code }) => code === 0),
    );
  });

  it('can be rejected with a reason, withdrawn, and accepted in the same worktree', () => {
    const { repo, sender } = begun();
    offer(sender);
    assert.equal(repo.remit('handoff reject a').code, 2);
    assert.equal(repo.remit('handoff reject a --reason away --json').json.handoff.state, 'rejected');
    assert.equal(accept(repo).error.code, 'handoff_not_offered');
    offer(sender);
    assert.equal(sender.remit('handoff withdraw --json').json.handoff.state, 'withdrawn');
    offer(sender);
    assert.equal(accept(sender).claim.owner, 'bob');
    assert.deepEqual(pathsOf(delivered(sender).artifacts), ['a/a.txt']);
  });

  it('brings an uncommitted contract', () => {
    const repo = repository().write(tasks({ a: {} }));
    const receiver = repo.worktree('bob');
    repo.remit('claim a');
    offer(repo.write({ 'a/a.txt': '' }));
    accept(receiver);
    assert.ok(receiver.exists('.remit/tasks/a.json'));
    assert.deepEqual(pathsOf(delivered(receiver).artifacts), ['a/a.txt']);
  });
});
