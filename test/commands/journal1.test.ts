// A journal in its first format, which is never made again.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { repository } from '../support/repos';
import { overview, writers } from '../support/sessions';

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
});
