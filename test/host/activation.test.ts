import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { contributes, name, publisher } from '../../package.json';

describe('activation', () => {
  it('registers every command that the manifest names', async () => {
    await vscode.extensions.getExtension(`${publisher}.${name}`).activate();
    const registered = new Set(await vscode.commands.getCommands());
    const missing = contributes.commands.filter(({ command }) => !registered.has(command));
    assert.deepEqual(missing, []);
  });
});
