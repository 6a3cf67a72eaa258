import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { folderAt } from '../support/repos';

describe('Run Doctor', () => {
  it('mends a ledger that the window cannot read, and shows its claims again', async () => {
    const repo = folderAt(vscode.workspace.workspaceFolders[0].uri.fsPath);
    const api = await vscode.extensions.getExtension('remit.remit-ownership').activate();
    for (const command of ['claim search', 'pause --task search']) assert.equal(repo.remit(command).code, 0);
    const last = fs
      .readdirSync(repo.path('.git/remit/ledger'))
      .sort()
      .findLast((name) => /^\d/.test(name));
    repo.write({ [`.git/remit/ledger/${last}`]: '' });

    const findings = await vscode.commands.executeCommand('remit.doctor');
    assert.equal(findings.find(({ code }) => code === 'ledger_damaged').status, 'mended');
    assert.ok(api.claims().some(({ task }) => task === 'search'));
    repo.remit('release --task search');
  });
});
