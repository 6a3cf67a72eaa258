import * as vscode from 'vscode';
import { isAgent } from '../../../core/sessions/rules/session';
import { registerCommands } from '../../../hosts/editor/commands';
import { Workspace } from '../../../hosts/editor/workspace';
import { latestDeliveries } from '../../delivery/deliveries';
import { LiveSessions } from '../../journal/editor/live';
import { entriesOfAgents } from '../../setup/entries';

/** The context key on which each step completes. */
const KEYS = {
  agents: 'remit.hasAgentHooks',
  sessions: 'remit.hasSeenSession',
  setUp: 'remit.hasSetUp',
  claim: 'remit.hasClaimed',
  warning: 'remit.hasWarned',
  package: 'remit.hasDelivered',
};

/** Ticks the walkthrough's steps by what has happened, since a command may fail or be cancelled. */
export function registerWalkthrough(workspace: Workspace, live: LiveSessions): vscode.Disposable {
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
    live.onDidChange(() => {
      if (live.all.some(({ sessions }) => sessions.some((session) => isAgent(session.id) && session.parts.length > 0)))
        reach('sessions');
    }),
    workspace.onDidChange(() => {
      if (
        !reached.has('agents') &&
        workspace.repositories.some(({ snapshot }) => entriesOfAgents(snapshot.location).length > 0)
      )
        reach('agents');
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
