import assert from 'node:assert/strict';
import fs from 'node:fs';
import { bookshop, bookshopFolder, folderAt, repository, tempDir } from '../support/repos';
import { conversation } from '../support/sessions';

const traces = (repo) => [
  ...fs.readdirSync(repo.root, { recursive: true }).filter((file) => /remit/i.test(file)),
  ...(repo.git('config', '--local', '--list').match(/.*remit.*/g) ?? []),
  ...(repo.git('for-each-ref').match(/refs\/.*remit.*/g) ?? []),
];

describe('uninstall all', () => {
  it('lists what it would remove, and then leaves nothing', async () => {
    const repo = bookshop({ '.claude/settings.json': '{"model": "x"}\n' });
    for (const step of ['install claude', 'install copilot', 'install git', 'claim search']) repo.remit(step);
    repo.git('config', 'remit.guard', 'warn');
    await conversation(repo, 'one').write('notes.txt', 'a\n');
    repo.remit('commit --session claude-1 -m Notes --branch notes');
    repo.remit('commit --session claude-1 -m Notes');
    for (const step of ['deliver --task search', 'release --task search']) repo.remit(step);
    const before = traces(repo);

    const { stdout } = repo.remit('uninstall all --dry-run');
    assert.match(
      stdout,
      /Would change \.claude\/settings\.json[^]*Would remove \.remit\/\nWould remove \.git\/remit\/\nWould remove 1 ref/,
    );
    assert.deepEqual(traces(repo), before);

    assert.deepEqual(repo.remit('uninstall all --json').json.kept, []);
    assert.deepEqual(traces(repo), []);
    assert.deepEqual(
      repo
        .git('status', '--porcelain')
        .split('\n')
        .filter((line) => !line.includes('.remit/')),
      [],
    );
    assert.equal(repo.git('show', 'notes:notes.txt'), 'a');
    assert.match(repo.remit('uninstall all').stdout, /nothing of Remit's/);
  });

  const UNFINISHED = {
    'the claims on search': (repo) => repo.remit('claim search'),
    'uncommitted lines are by claude-1': (repo) => conversation(repo, 'one').write('notes.txt', 'a\n'),
    'the uncommitted contracts .remit/tasks/docs.yaml': (repo) => repo.remit('new docs docs/adr'),
    async 'the only copy of undone or lost lines in undone.txt'(repo) {
      await conversation(repo, 'one').write('undone.txt', 'a\n');
      repo.remit('undo --session claude-1');
    },
    async 'the only copy of undone or lost lines in notes.txt'(repo) {
      await conversation(repo, 'one').write('notes.txt', 'a\n');
      await conversation(repo, 'two').run(`node -e "fs.rmSync('notes.txt')"`);
    },
  };
  for (const [work, begin] of Object.entries(UNFINISHED)) {
    it(`takes out the hooks and keeps ${work}, until it is forced`, async () => {
      const repo = bookshop();
      repo.remit('install git');
      await begin(repo);
      const { stdout } = repo.remit('uninstall all');
      assert.ok(stdout.includes(work) && stdout.includes('run "remit uninstall all --force"'), stdout);
      assert.deepEqual(['.git/hooks/pre-commit', '.remit', '.git/remit'].map(repo.exists), [false, true, true]);
      repo.remit('uninstall all --force');
      assert.deepEqual(traces(repo), []);
    });
  }

  it('never removes a worktree that holds work', () => {
    const repo = bookshop();
    const tree = folderAt(repo.remit('claim search --worktree --json').json.worktree.path).write({
      'src/search/new.js': '',
    });
    assert.match(repo.remit('uninstall all --force').stdout, /The worktree .*search stays/);
    assert.deepEqual([tree.exists('src/search/new.js'), repo.exists('.git/worktrees/search/remit')], [true, false]);
  });

  it("says that the user's own hooks stay, and takes them out when asked", () => {
    const home = tempDir();
    const env = { HOME: home, USERPROFILE: home, CODEX_HOME: '' };
    const repo = repository({ 'a.txt': '' });
    repo.remit('install codex --user', { env });
    assert.match(repo.remit('uninstall all', { env }).stdout, /start a new record when Codex/);
    repo.remit('uninstall all --user', { env });
    assert.deepEqual(
      fs.readdirSync(home, { recursive: true }).filter((file) => /remit|codex/.test(file)),
      [],
    );
  });

  it('works in a folder without git', () => {
    const folder = bookshopFolder();
    assert.match(folder.remit('uninstall all').stdout, /the uncommitted contracts/);
    folder.remit('uninstall all --force');
    assert.deepEqual([folder.exists('.remit'), folder.exists('src/index.js')], [false, true]);
  });
});
