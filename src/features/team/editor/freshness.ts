import * as vscode from 'vscode';
import { sharingHeadline, teamStatusLines } from '../../../core/remote/rules/text';
import { teamStatusOf } from '../../../core/remote/status';
import { noIcons } from '../../../hosts/editor/messages';
import type { Workspace } from '../../../hosts/editor/workspace';
import type { BackgroundSync } from './background';

/** A status bar item that tells how old the view of the team's claims is. A click syncs. */
export function registerFreshness(workspace: Workspace, background: BackgroundSync): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('remit.team', vscode.StatusBarAlignment.Left, 49);
  item.name = 'Remit Team';
  item.command = 'remit.sync';
  const draw = () => {
    const repository = workspace.current;
    const sharing = repository && teamStatusOf(repository.snapshot);
    if (!sharing) {
      item.hide();
      return;
    }
    const needsAttention = sharing.failure !== null || sharing.clashes.length > 0;
    const icon = background.isSyncing(repository) ? 'sync~spin' : needsAttention ? 'warning' : 'organization';
    const lines = teamStatusLines(sharing, Date.now()).map(noIcons);
    item.text = `$(${icon}) ${sharingHeadline(sharing, Date.now())}`;
    item.tooltip = [...lines, 'Click to sync now.'].join('\n');
    item.accessibilityInformation = { label: lines.join(' ') };
    item.backgroundColor = needsAttention ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;

    item.show();
  };
  return vscode.Disposable.from(
    item,
    workspace.onDidChange(draw),
    background.onDidChange(draw),
    vscode.window.onDidChangeActiveTextEditor(draw),
  );
}
