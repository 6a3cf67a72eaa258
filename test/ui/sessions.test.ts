import assert from 'node:assert/strict';
import { eventually, openWindow } from '../support/editor';
import { repository } from '../support/repos';
import { conversation, overview, writers } from '../support/sessions';

describe("the person's session, in a repository with no contract", function () {
  this.timeout(300_000);

  it("begins once an agent's hooks have run, and has their saves, renames and deletions", async () => {
    const repo = repository({ 'a.txt': 'one\ntwo\n', 'b.txt': 'b\n', 'early.txt': '' });
    const w = await openWindow(repo.root);
    const save = async (file, text) => {
      await w.editor.open(file);
      await w.editor.type(text);
      await w.editor.save();
    };
    await save('early.txt', 'early\n');
    assert.equal(repo.exists('.git/remit'), false);

    await conversation(repo, 'agent').replace('a.txt', 'two', 'TWO');
    await save('a.txt', 'mine\n');
    await eventually(async () => (await writers(repo, 'a.txt')).sort(), ['Test: mine', 'claude-1: TWO']);

    await w.explorer.contextMenu('b.txt', 'Delete');
    await w.dialog.click(/Delete|Trash/);
    await eventually(() => repo.exists('b.txt'), false);
    await w.explorer.name('a.txt', 'Rename', 'moved.txt');
    const filesOf = async (name) =>
      (await overview(repo)).sessions.find((session) => session.name === name).files.map(({ path }) => path);
    await eventually(() => filesOf('Test'), ['a.txt', 'b.txt', 'moved.txt']);
    assert.ok((await writers(repo, 'moved.txt')).includes('claude-1: TWO'));
    assert.deepEqual((await overview(repo)).unknown, ['early.txt']);
  });
});
