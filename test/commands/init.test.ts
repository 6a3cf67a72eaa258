import assert from 'node:assert/strict';
import { folderAt, repository, tempDir } from '../support/repos';

const PROJECT = {
  'package.json': '{"scripts": {"test": "node --test"}}',
  'package-lock.json': '{}',
  'CHANGELOG.md': '',
  'AGENTS.md': '',
  '.gitignore': '.claude/\n',
  '.claude/settings.local.json': '{}',
};

describe('remit init', () => {
  it('shows what it would write, writes just that, and overwrites nothing', () => {
    const repo = repository(PROJECT);
    const { content, offered } = repo.remit('init --dry-run --hooks --json').json;
    assert.deepEqual(offered, ['claude', 'codex', 'git']);
    assert.equal(repo.git('status', '--porcelain'), '');

    assert.match(repo.remit('init').stdout, /^Created \.remit\/integration\.yaml:[^]*npm test[^]*remit install codex/);
    assert.equal(repo.read('.remit/integration.yaml'), content);
    assert.deepEqual(repo.remit('status --json').json.problems, []);
    repo.remit('new docs docs/');
    repo.remit('claim docs');
    assert.equal(repo.remit('check CHANGELOG.md --task docs --json').json[0].verdict, 'shared');

    assert.match(repo.remit('init --owner bob --hooks').stdout, /exists already[^]*Created \.codex\/hooks\.json/);
    assert.equal(repo.read('.remit/integration.yaml'), content);
    assert.deepEqual(repo.remit('init --json').json.offered, []);
  });

  it("writes nothing when an agent's settings cannot be read", () => {
    const repo = repository({ ...PROJECT, '.codex/hooks.json': '{' });
    assert.equal(repo.remit('init --hooks').code, 2);
    assert.equal(repo.git('status', '--porcelain'), '');
  });

  it('works in a folder without git', () => {
    const { content, offered } = folderAt(tempDir()).write(PROJECT).remit('init --json').json;
    assert.match(content, /package-lock\.json/);
    assert.deepEqual(offered, ['claude', 'codex']);
  });
});
