import * as vscode from 'vscode';
import { registerCommands } from '../../../hosts/editor/commands';
import type { Workspace } from '../../../hosts/editor/workspace';
import { latestDeliveries } from '../../delivery/deliveries';

/** The context key on which each step completes. Installing hooks sets that of the last step. */
const KEYS = {
  setUp: 'remit.hasSetUp',
  claim: 'remit.hasClaimed',
  warning: 'remit.hasWarned',
  package: 'remit.hasDelivered',
};

/** Ticks the walkthrough's steps by what has happened, since a command may fail or be cancelled. */
export function registerWalkthrough(workspace: Workspace): vscode.Disposable {
  const id = `${workspace.context.extension.id}#start`;
  const reached = new Set<string>();

  function reach(step: keyof typeof KEYS): void {
    if (reached.has(step)) return;
    reached.add(step);
    void vscode.commands.executeCommand('setContext', KEYS[step], true);
    // The editor misses a key that was set before it loaded the walkthrough. It then keeps this mark, though it rejects.
    vscode.commands.executeCommand('welcome.markStepComplete', `${id}#${step}`).then(undefined, () => undefined);
  }

  return vscode.Disposable.from(
    registerCommands({
      'remit.openWalkthrough': async () => {
        // The editor loads extensions' walkthroughs at the first request, and may answer that one with its own.
        await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
        await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
      },
    }),
    workspace.onDidChange(() => {
      for (const { snapshot, caller } of workspace.inUse) {
        if (snapshot.integration.owner) reach('setUp');
        if (caller.claim) reach('claim');
        if (latestDeliveries(snapshot).length > 0) reach('package');
      }
    }),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      const file = workspace.inUse.length > 0 ? workspace.find(uri) : undefined;
      if (file?.repository.snapshot.inUse && file.repository.judge(file.path).verdict !== 'ok') reach('warning');
    }),
  );
}
