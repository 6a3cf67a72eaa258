import * as vscode from 'vscode';
import type { Workspace } from '../../../hosts/editor/workspace';
import { registerGateCommands } from './commands';
import { registerSettle } from './settle';
import { registerIntegrationView } from './view';

export function registerIntegration(workspace: Workspace): vscode.Disposable {
  return vscode.Disposable.from(
    registerIntegrationView(workspace),
    registerGateCommands(workspace),
    registerSettle(workspace),
  );
}
