import * as vscode from 'vscode';
import { pickSubject, registerCommands, type SubjectArgument } from '../../../hosts/editor/commands';
import type { Workspace } from '../../../hosts/editor/workspace';
import { BoardPanel } from './panel';

const VIEW_TYPE = 'remit.board';
const ROOT_KEY = 'board:root';

/** A window has one board, which shows the repository that it was last asked for, also after a reload. */
export function registerBoard(workspace: Workspace): vscode.Disposable {
  const { workspaceState } = workspace.context;
  let board: BoardPanel | undefined;

  function adopt(panel: vscode.WebviewPanel): void {
    board?.dispose();
    const adopted = new BoardPanel(panel, workspace, () => {
      const root = workspaceState.get<string>(ROOT_KEY);
      return workspace.all.find((repository) => repository.root === root) ?? workspace.inUse[0];
    });
    board = adopted;
    panel.onDidDispose(() => board === adopted && (board = undefined));
  }

  async function showBoard(argument: SubjectArgument): Promise<void> {
    const target = await pickSubject(workspace, argument);
    if (!target) return;
    await workspaceState.update(ROOT_KEY, target.repository.root);
    if (board) board.reveal();
    else adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Remit Board', vscode.ViewColumn.Active));
  }

  return vscode.Disposable.from(
    registerCommands({ 'remit.showBoard': showBoard }),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel(panel) {
        adopt(panel);
        return Promise.resolve();
      },
    }),
  );
}
