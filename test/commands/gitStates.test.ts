// What Remit says and offers in odd states of git. repositories.test.ts shows that none of them loses work.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pidSpace, processIdOf } from '../../src/base/processes/liveness';
import { follow } from '../support/advice';
import { folderAt, repository, tempDir } from '../support/repos';
import { FILES, PAGE, rules } from '../support/repositories/scene';

const json = (tree, command) => tree.remit(`${command} --json`).json;
const findings = (tree) => json(tree, 'doctor --dry-run').findings;
const codes = (list) => list.map(({ code }) => code);

function inWorktree(repo) {
  return folderAt(json(repo, `claim a --worktree --path ${path.join(tempDir(), 'task')}`).worktree.path);
}

describe('in an odd state of git', () => {
  it('a branch that lacks the base is named by the doctor, and both ways on work', () => {
    for (const way of ['git switch', 'remit claim']) {
      const repo = repository(FILES);
      repo.git('branch', 'older');
      repo.write({ 'a/theirs.txt': 'theirs\n' }).commit().remit('claim a');
      repo.git('switch', '-q', 'older');
      const [found] = findings(repo);
      assert.equal(found.code, 'head_moved');
      follow(repo, found.message, way);
      assert.deepEqual([findings(repo), json(repo, 'deliver').artifacts], [[], []]);
    }
  });

  it('a checkout of the target that was deleted holds up landing until git forgets it', () => {
    const repo = repository({ ...FILES, ...rules({ target: 'main' }) });
    repo.git('switch', '-q', '-c', 'other');
    const gone = path.join(tempDir(), 'gone');
    repo.git('worktree', 'add', '-q', gone, 'main');
    fs.rmSync(gone, { recursive: true });
    inWorktree(repo).write({ 'a/new.txt': 'new\n' }).remit('deliver');
    assert.deepEqual(codes(findings(repo)), ['checkout_unreachable']);
    const [found] = json(repo, 'integrate a').findings;
    follow(repo, found.next, 'git worktree');
    assert.equal(repo.remit('integrate a').code, 0);
  });

  it('a target that is checked out twice does not move under either', () => {
    const repo = repository(FILES);
    repo.git('worktree', 'add', '-q', '--force', path.join(tempDir(), 'twice'), 'main');
    inWorktree(repo).write({ 'a/new.txt': 'new\n' }).remit('deliver');
    assert.match(json(repo, 'integrate a').findings[0].message, /checked out twice/);
  });

  it('a main worktree that git cannot name is found once Remit has run there', () => {
    const repo = folderAt(tempDir()).write(FILES);
    repo.git('init', '-q', '--separate-git-dir', path.join(tempDir(), 'apart'));
    const task = repo.commit().worktree('task');
    task.remit('claim a');
    task.write({ 'a/new.txt': 'new\n' }).remit('deliver');
    const [found] = json(task, 'integrate a --as-integrator').findings;
    follow(repo, found.next, 'remit doctor');
    assert.equal(task.remit('integrate a --as-integrator').code, 0);
    assert.equal(repo.git('status', '--porcelain'), '');
  });

  it('a target that was renamed or deleted is named by the doctor, and a takeover goes on', () => {
    const repo = repository({ ...FILES, ...rules({ target: 'main' }) });
    const task = inWorktree(repo);
    repo.git('branch', '-m', 'trunk');
    assert.deepEqual(codes(findings(repo)), ['target_renamed']);
    repo.git('switch', '-q', '-c', 'next');
    repo.git('branch', '-D', 'trunk');
    repo.write(rules({ target: 'next' })).commit();
    task.git('merge', '-q', 'next');
    assert.deepEqual(codes(findings(repo)), ['target_missing']);
    assert.equal(json(task, 'claim a --take-over').claim.target, 'next');
  });

  it('an edit that git overlooks is named, with the commands that show it again', () => {
    const repo = repository(FILES);
    repo.git('update-index', '--skip-worktree', 'a/f.txt');
    repo.git('update-index', '--assume-unchanged', 'a/g.txt');
    repo.append('a/g.txt', 'a local setting from before\n');
    repo.remit('claim a');
    repo.append('a/f.txt', 'work\n');
    assert.deepEqual(json(repo, 'deliver').leftOut, [{ path: 'a/f.txt', kind: 'flagged' }]);
    assert.deepEqual(codes(findings(repo)), ['work_left_out']);
    follow(repo, json(repo, 'gate a').findings[0].next, 'git update-index');
    assert.equal(json(repo, 'deliver').artifacts[0].path, 'a/f.txt');
  });

  it('a sparse checkout that hides the rules says so with every answer', () => {
    const repo = repository(FILES);
    repo.git('sparse-checkout', 'set', '--cone', 'a', 'docs');
    for (const command of ['who', 'check']) assert.match(repo.remit([command, PAGE]).stderr, /sparse checkout/);
    follow(repo, findings(repo)[0].message, 'git sparse-checkout');
    assert.deepEqual([findings(repo), json(repo, `who ${PAGE}`)[0].kind], [[], 'shared']);
  });

  it('a scratch worktree whose pid has gone to another process is cleaned up', function () {
    if (process.platform !== 'linux') this.skip();
    const repo = repository(FILES);
    const name = `remit-scratch-${process.pid}-abc`;
    repo.git('worktree', 'add', '-q', '--detach', path.join(tempDir(), name));
    const user = (started) =>
      repo.write({
        [`.git/worktrees/${name}/remit-user.json`]: JSON.stringify({
          version: 1,
          space: pidSpace(),
          processes: [{ pid: process.pid, started }],
        }),
      });
    assert.deepEqual(codes(findings(user(processIdOf(process.pid).started))), []);
    assert.deepEqual(codes(findings(user('1'))), ['leftovers']);
  });

  it('a change of mode alone is proposed, put back and landed', function () {
    if (process.platform === 'win32') this.skip();
    const repo = repository({ ...FILES, 'tools/run.sh': 'exit 0\n' });
    repo.remit('claim a');
    fs.chmodSync(repo.path('tools/run.sh'), 0o755);
    assert.equal(json(repo, 'propose tools/run.sh').proposal.executable, true);
    assert.equal(repo.git('status', '--porcelain'), '');
    repo.remit('deliver');
    repo.remit('integrate a');
    assert.match(repo.git('ls-tree', 'main', 'tools/run.sh'), /^100755/);
  });
});
