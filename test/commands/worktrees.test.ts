import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { bookshop, bookshopFolder, contract, folderAt, repository, tempDir } from '../support/repos';

const project = (files = {}) =>
  repository({
    '.remit/tasks/a.json': contract({ exclusivePaths: ['a/'] }),
    '.gitignore': '.env\ndeps/\n',
    'a/a.js': 'a\n',
    ...files,
  });
const withSetup = (script) => ({ '.remit/integration.yaml': 'setup: node setup.js\n', 'setup.js': script });

function start(repo, task = 'a', ...flags) {
  const { code, json } = repo.remit(['claim', task, '--worktree', '--json', ...flags]);
  assert.equal(code, 0, JSON.stringify(json));
  return folderAt(json.claim.worktree);
}

function assertNothingLeft(repo) {
  assert.equal(repo.git('branch', '--format=%(refname:short)'), 'main');
  assert.equal(repo.git('worktree', 'list').split('\n').length, 1);
  assert.ok(!fs.existsSync(`${repo.root}.worktrees`));
}

describe('claim --worktree', () => {
  it('binds the claim to a new branch and worktree, with an uncommitted contract and the setup run', () => {
    const repo = project(withSetup('fs = require("fs"); fs.writeFileSync("generated.txt", "")'));
    repo.write({ '.remit/tasks/new.json': contract({ id: '../Odd name', exclusivePaths: ['b/'] }) });
    const tree = start(repo, '../Odd name');

    assert.equal(path.dirname(tree.root), `${repo.root}.worktrees`);
    assert.match(tree.git('branch', '--show-current'), /^remit\/Odd-name-/);
    assert.deepEqual([tree.exists('generated.txt'), repo.exists('generated.txt')], [true, false]);
    assert.equal(tree.remit('check a/a.js --json').json[0].verdict, 'foreign');
    tree.write({ 'b/b.js': 'b\n' });
    assert.deepEqual(
      tree.remit('deliver --json').json.artifacts.map(({ path }) => path),
      ['b/b.js'],
    );
  });

  it('copies dirty files only when asked, and takes names that are free', () => {
    const repo = project().write({ 'a/a.js': 'begun\n' });
    repo.git('branch', 'remit/a');
    const plain = repo.remit('claim a --worktree');
    assert.match(plain.stdout, /Uncommitted changes in its paths stay in .*a\/a.js[^]*branch remit\/a-2/);
    const tree = start(repo, 'a', '--take-over', '--dirty', 'keep', '--path', path.join(tempDir(), 'my tree'));
    assert.deepEqual([tree.read('a/a.js'), repo.read('a/a.js')], ['begun\n', 'begun\n']);
  });

  it('says where a released claim left its work, and that step gets it back', () => {
    const repo = project();
    const first = start(repo).write({ 'a/committed.js': '' }).commit().write({ 'a/dirty.js': '' });
    first.remit('release');
    const [message] = repo.remit('claim a --worktree --json').json.messages;
    assert.ok(message.includes(`a/committed.js, a/dirty.js stays in ${first.root}.`), message);
    first.remit(/"remit (.*)"/.exec(message)[1]);
    assert.equal(first.remit('deliver --json').json.artifacts.length, 2);
    repo.git('worktree', 'remove', '--force', first.root);
    assert.match(repo.remit('claim a --take-over').stdout, /a\/committed.js stays on its branch.*"git merge remit\/a"/);
  });

  it("takes the target's contract when the asking worktree is behind it", () => {
    const repo = project();
    const behind = repo.worktree('behind');
    repo.write({ '.remit/tasks/a.json': contract({ exclusivePaths: ['newer/'] }) }).commit();
    assert.deepEqual(behind.remit('claim a --worktree --json').json.claim.exclusivePaths, ['newer/']);
  });

  it('knows the target while the main worktree is in the middle of a rebase', () => {
    const repo = project().commit('Second');
    assert.throws(() => repo.git('rebase', '--exec', 'exit 1', 'HEAD~'));
    assert.match(repo.remit('claim a').stderr, /rebase/);
    assert.equal(repo.remit('claim a --worktree --json').json.claim.target, 'main');
  });

  it('keeps the claim when the setup fails, and says so', () => {
    const { code, stdout } = project(withSetup('console.log("no network"); process.exit(3)')).remit(
      'claim a --worktree',
    );
    assert.equal(code, 0);
    assert.match(stdout, /no network[^]*setup did not pass[^]*Claim id/);
  });

  it('leaves nothing behind when it is refused in the new worktree', () => {
    const pin = { path: 'spec.md', sha256: 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855' };
    const repo = project({ '.remit/tasks/a.json': contract({ exclusivePaths: ['a/'], inputSnapshot: [pin] }) });
    repo.write({ 'spec.md': '' });
    assert.equal(repo.remit('preflight a').code, 0);
    assert.deepEqual(repo.remit('claim a --worktree --json').json.reasons, ['input_drifted']);
    assertNothingLeft(repo);
  });

  it('leaves one worktree when several race for a task', async () => {
    const repo = project();
    const results = await Promise.all([1, 2, 3].map(() => repo.start('claim a --worktree --json').done));
    assert.deepEqual(results.map(({ code }) => code).sort(), [0, 1, 1], results.map(({ stdout }) => stdout).join());
    assert.equal(fs.readdirSync(`${repo.root}.worktrees`).length, 1);
    assert.equal(repo.git('branch', '--list', 'remit/*').split('\n').length, 1);
  });

  it('names the cause without git, and for a folder in use', () => {
    assert.equal(bookshopFolder().remit('claim search --worktree --json').json.error.code, 'worktree_needs_commit');
    const repo = project();
    assert.equal(repo.remit('claim a --path a --json').json.error.code, 'folder_in_use');
    assertNothingLeft(repo);
  });
});

describe('cleanup', () => {
  const kept = (repo) => {
    const [{ kept }] = repo.remit('cleanup --json').json.worktrees;
    return kept && [kept.reason, ...kept.files];
  };

  it('removes a squashed branch only when nothing else would go with it', () => {
    const repo = project(withSetup('fs = require("fs"); fs.mkdirSync("deps"); fs.writeFileSync("deps/x", "")'));
    const tree = start(repo, '--next').write({ 'a/a.js': 'done\n' });
    assert.ok(tree.exists('deps/x'));
    assert.deepEqual(kept(repo), ['claimed']);
    tree.remit('finish');
    tree.commit();
    repo.git('merge', '--squash', 'remit/a');
    repo.commit();

    tree.write({ 'a/committed.js': '' }).commit().write({ 'a/untracked.js': '', 'a/a.js': 'staged\n' });
    tree.git('add', 'a/a.js');
    tree.write({ 'a/a.js': 'done\n', '.env': 'KEY=1\n' }).git('init', '-q', 'nested');
    assert.deepEqual(kept(repo), ['not_integrated', 'a/committed.js', 'a/untracked.js', 'a/a.js', 'nested/']);
    assert.equal(repo.remit('cleanup a --delete-ignored').code, 1);

    tree.git('reset', '--hard', 'HEAD~');
    tree.git('clean', '-ffd');
    assert.deepEqual(kept(tree), ['current_worktree']);
    assert.deepEqual(kept(repo), ['ignored_files', '.env']);
    tree.write({ 'deps/x': 'patched' });
    assert.deepEqual(kept(repo), ['ignored_files', '.env', 'deps/']);
    assert.match(repo.remit('cleanup --delete-ignored --dry-run').stdout, /^Would remove/);
    assert.equal(repo.remit('cleanup a --delete-ignored').code, 0);
    assertNothingLeft(repo);
  });

  it("removes what the gate has landed in another form, and the sender's side of a handoff", () => {
    const repo = project({
      '.remit/tasks/a.json': contract({ exclusivePaths: ['a/'], requestedSharedWrites: ['notes.md'] }),
      '.remit/integration.yaml': 'owner: lead\nsharedArtifacts: [notes.md]\n',
      'notes.md': '# Notes\n',
    });
    start(repo).write({ 'a/a.js': 'begun\n' }).remit('handoff --to bob');
    const tree = folderAt(repo.remit('handoff accept a --worktree --json').json.worktree.path);
    tree.write({ 'a/a.js': 'done\n', 'notes.md': '# Notes\nA is done\n' }).remit('deliver');
    repo.write({ 'notes.md': '# Notes\nB is done\n' }).commit();
    assert.deepEqual(kept(repo), ['not_integrated', 'a/a.js']);

    const { code, stdout } = repo.remit('integrate a');
    assert.equal(code, 0, stdout);
    repo.write({ 'a/a.js': 'rewritten since\n' }).commit();
    assert.equal(repo.remit('cleanup a').code, 0);
    assertNothingLeft(repo);
  });

  it("keeps the last copy of a contract, and never looks at a worktree of the user's", () => {
    const repo = bookshop().write({ '.remit/tasks/a.json': contract({ exclusivePaths: ['a/'] }) });
    const own = repo.worktree('mine');
    const tree = start(repo);
    tree.remit('release');
    repo.remove('.remit/tasks/a.json');
    assert.deepEqual(kept(repo), ['not_integrated', '.remit/tasks/a.json']);
    repo.write({ '.remit/tasks/a.json': tree.read('.remit/tasks/a.json') });
    assert.equal(kept(repo), null);
    assert.deepEqual([fs.existsSync(tree.root), fs.existsSync(own.root)], [false, true]);
  });
});
