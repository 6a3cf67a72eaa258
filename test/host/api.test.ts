import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { folderAt, until } from '../support/repos';

describe('the API', () => {
  const repo = folderAt(vscode.workspace.workspaceFolders[0].uri.fsPath);
  const extension = vscode.extensions.getExtension('remit.remit-ownership');
  const cart = vscode.Uri.file(repo.path('src/cart/cart.js'));
  let api;

  before(async () => (api = await extension.activate()));
  afterEach(() => repo.remit('release --task cart-model'));

  it("gives a file's owner, also for a side of a diff", () => {
    for (const uri of [cart, cart.with({ scheme: 'git', query: '{}' })]) {
      const { path, kind, owner, task } = api.ownerOf(uri);
      assert.deepEqual([path, kind, owner, task], ['src/cart/cart.js', 'planned', 'cart-agent', 'cart-model']);
    }
    assert.equal(api.ownerOf(vscode.Uri.parse('untitled:one')), undefined);
  });

  it('announces a claim that another process made', async () => {
    let seen;
    const listener = api.onDidChange(() => (seen = api.claims()));
    repo.remit('claim cart-model');
    const claim = await until(() => seen?.find(({ task }) => task === 'cart-model'));
    listener.dispose();
    assert.deepEqual([claim.owner, claim.state, claim.worktree], ['cart-agent', 'active', repo.root]);
  });

  it('lets a program start and pause a session by task id', async () => {
    await vscode.commands.executeCommand('remit.startSession', 'cart-model');
    await vscode.commands.executeCommand('remit.pauseSession');
    assert.equal(api.claims().find(({ task }) => task === 'cart-model').state, 'paused');
  });

  it('registers every command that the manifest declares', async () => {
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      extension.packageJSON.contributes.commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });
});
