import assert from 'node:assert/strict';
import fs from 'node:fs';
import { contract, folderAt, repository } from '../support/repos';
import { ok } from '../support/teams';

/** Alice began `a` in the target's own checkout and handed it to Bob, who has changed each of her files again. */
function handedOver() {
  const repo = repository({
    '.remit/tasks/a.json': contract({ owner: 'alice', exclusivePaths: ['a/'] }),
    'a/changed.txt': 'start\n',
    'a/deleted.txt': 'start\n',
  });
  ok(repo, 'claim a');
  repo.write({ 'a/changed.txt': 'alice\n', 'a/added.txt': 'alice\n', 'a/dropped.txt': 'alice\n' });
  repo.remove('a/deleted.txt');
  ok(repo, 'handoff --to bob');
  const bob = folderAt(repo.remit('handoff accept a --worktree --json').json.worktree.path);
  bob.write(Object.fromEntries(FILES.map((file) => [file, 'bob\n']))).remove('a/dropped.txt');
  return { repo, bob };
}

const FILES = ['a/added.txt', 'a/changed.txt', 'a/deleted.txt'];
const contents = (repo) => FILES.map((file) => (repo.exists(file) ? repo.read(file) : undefined));

/** Integrates, and gives the files that were in the way. */
function inTheWay(repo, ...flags) {
  const [{ integrated, findings }] = repo.remit(['integrate', 'a', '--json', ...flags]).json.results;
  assert.equal(integrated, findings.length === 0);
  assert.ok(findings.every(({ code }) => code === 'checkout_in_the_way'));
  return findings.map(({ subject }) => subject).sort();
}

describe("a sender's copies in the target's checkout", () => {
  for (const [state, prepare, flags] of [
    ['unstaged', () => undefined, []],
    ['staged', (repo) => repo.git('add', ...FILES), []],
    ['pruned from git', (repo) => repo.git('gc', '--quiet', '--prune=now'), ['--no-commit']],
  ]) {
    it(`give way to the receiver's package when they are ${state}, and stay where it brings nothing`, () => {
      const { repo, bob } = handedOver();
      ok(bob, 'deliver');
      prepare(repo);
      assert.deepEqual(inTheWay(repo, ...flags), []);
      assert.deepEqual(contents(repo), ['bob\n', 'bob\n', 'bob\n']);
      assert.equal(repo.read('a/dropped.txt'), 'alice\n');
      if (flags.length === 0) assert.equal(repo.git('status', '--short'), '?? a/dropped.txt');
    });
  }

  it('give way after a second handoff too', () => {
    const { repo, bob } = handedOver();
    const carol = repo.worktree('carol');
    ok(bob, 'handoff --to carol');
    ok(carol, 'handoff accept a');
    ok(carol.write({ 'a/added.txt': 'carol\n' }), 'deliver');
    assert.deepEqual(inTheWay(repo), []);
    assert.deepEqual(contents(repo), ['carol\n', 'bob\n', 'bob\n']);
  });

  it('are never overwritten once the sender has changed them, on disk or in the index', () => {
    const { repo, bob } = handedOver();
    ok(bob, 'deliver');
    repo.write({ 'a/changed.txt': 'staged\n' }).git('add', 'a/changed.txt');
    repo.write({ 'a/changed.txt': 'alice\n', 'a/deleted.txt': 'later\n' });
    assert.deepEqual(inTheWay(repo), ['a/changed.txt', 'a/deleted.txt']);
    assert.deepEqual(contents(repo), ['alice\n', 'alice\n', 'later\n']);
    assert.equal(repo.git('show', ':a/changed.txt'), 'staged');
  });

  it('stay when the offer, which holds their only other copy, is gone', () => {
    const { repo, bob } = handedOver();
    ok(bob, 'deliver');
    fs.rmSync(repo.path('.git/remit/handoffs'), { recursive: true });
    assert.deepEqual(inTheWay(repo), FILES);
  });

  it('stay when the offer was never accepted', () => {
    const repo = repository({ '.remit/tasks/a.json': contract({ exclusivePaths: ['a/'] }) });
    const bob = repo.worktree('bob');
    ok(repo, 'claim a');
    ok(repo.write({ 'a/added.txt': 'alice\n' }), 'handoff --to bob');
    ok(bob, 'claim a --take-over');
    ok(bob.write({ 'a/added.txt': 'bob\n' }), 'deliver');
    assert.deepEqual(inTheWay(repo), ['a/added.txt']);
  });
});
