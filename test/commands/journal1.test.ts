// A journal in its first format, which is never made again.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { repository } from '../support/repos';
import { conversation, overview, writers } from '../support/sessions';

describe('a journal in format 1', () => {
  it('opens whole', async () => {
    const repo = repository({ 'a.txt': 'one\ntwo\nthree\n', 'old.txt': 'old\n' });
    repo
      .write(JSON.parse(fs.readFileSync(path.join(__dirname, '../fixtures/journal1/files.json'), 'utf8')))
      .remove('old.txt');
    const sessions = (await overview(repo)).sessions.map(({ name, title, live }) => [name, title, live]);
    assert.deepEqual(sessions, [
      ['claude-1', 'Count in capitals', true],
      ['claude-2', '', false],
    ]);
    const lines = await Promise.all(['a.txt', 'new.txt', 'given.txt'].map((file) => writers(repo, file)));
    assert.deepEqual(lines, [
      ['claude-1: ONE', 'claude-2: TWO', 'claude-2?: likely'],
      ['claude-2: old', 'claude-1: more'],
      ['claude-1: given'],
    ]);
    repo.remit('restore --session claude-1');
    assert.equal(repo.read('lost.txt'), 'lost\n');
  });

  it('knows who made a commit, and which losses were told', async () => {
    const repo = repository({ 'a.txt': 'one\ntwo\nthree\n', 'old.txt': 'old\n' });
    for (const name of ['files', 'guard'])
      repo.write(JSON.parse(fs.readFileSync(path.join(__dirname, `../fixtures/journal1/${name}.json`), 'utf8')));
    repo.git('commit', '--allow-empty', '--date=@1800000000', '-m', 'Count');
    const { refusal } = await conversation(repo, 'newcomer').ask('Bash', { command: 'git commit --amend' });
    assert.match(refusal, /a commit of claude-1/);
    assert.deepEqual(
      (await overview(repo)).lost.map(({ path, session }) => [path, session]),
      [['lost.txt', 'claude-1']],
    );
  });
});
