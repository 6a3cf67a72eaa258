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
    assert.ok(content.startsWith(`owner: ${repo.git('config', 'user.name').trim()}\npolicy: flexible\n`), content);
    assert.equal(repo.git('status', '--porcelain'), '');

    assert.match(repo.remit('init').stdout, /^Created \.remit\/integration\.yaml:[^]*npm test[^]*remit install codex/);
    assert.equal(repo.read('.remit/integration.yaml'), content);
    assert.deepEqual(repo.remit('status --json').json.problems, []);
    assert.equal(repo.remit('who CHANGELOG.md --json').json[0].kind, 'shared');

    assert.match(repo.remit('init --owner bob --hooks').stdout, /exists already[^]*Created \.codex\/hooks\.json/);
    assert.equal(repo.read('.remit/integration.yaml'), content);
    assert.deepEqual(repo.remit('init --json').json.offered, []);
  });

  it("takes the owner that is given, and offers no hooks that the user's settings have", () => {
    const repo = repository(PROJECT);
    const env = { HOME: tempDir(), CLAUDE_CONFIG_DIR: tempDir() };
    repo.remit('install claude --user', { env });
    const { content, offered } = repo.remit('init --owner bob --json', { env }).json;
    assert.match(content, /^owner: bob\n/);
    assert.deepEqual(offered, ['codex', 'git']);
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
