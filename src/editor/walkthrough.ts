import * as vscode from 'vscode';
import { latestDeliveries } from '../actions/deliveries';
import { registerCommands } from './commands';
import type { Workspace } from './workspace';

/** Sets the context keys that tick the walkthrough's steps. They follow what happened, since a command may be cancelled. */
export function registerWalkthrough(workspace: Workspace): vscode.Disposable {
  const reached = new Set<string>();
  function reach(key: string): void {
    if (!reached.has(key)) void vscode.commands.executeCommand('setContext', key, true);
    reached.add(key);
  }
  return vscode.Disposable.from(
    registerCommands({
      'remit.openWalkthrough': () =>
        vscode.commands.executeCommand('workbench.action.openWalkthrough', `${workspace.context.extension.id}#start`),
    }),
    workspace.onDidChange(() => {
      for (const { snapshot, session } of workspace.inUse) {
        if (snapshot.integration.owner) reach('remit.hasSetUp');
        if (session.claim) reach('remit.hasClaimed');
        if (latestDeliveries(snapshot).length > 0) reach('remit.hasDelivered');
      }
    }),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      const file = workspace.inUse.length > 0 ? workspace.find(uri) : undefined;
      if (file?.repository.snapshot.inUse && file.repository.judge(file.path).verdict !== 'ok')
        reach('remit.hasWarned');
    }),
  );
}
