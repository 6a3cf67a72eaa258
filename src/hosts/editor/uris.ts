import path from 'node:path';
import * as vscode from 'vscode';
import { realPath } from '../../core/paths';

/** A real path as the window spells it. In a folder that was opened through a link, any other spelling opens a second tab. */
export function fileUri(root: string, file = ''): vscode.Uri {
  const real = path.join(root, file);
  for (const folder of vscode.workspace.workspaceFolders ?? []) {
    const inside = path.relative(realFolder(folder), real);
    if (inside.split(path.sep)[0] !== '..' && !path.isAbsolute(inside))
      return vscode.Uri.file(path.join(folder.uri.fsPath, inside));
  }
  return vscode.Uri.file(real);
}

const realFolders = new WeakMap<vscode.WorkspaceFolder, string>();

function realFolder(folder: vscode.WorkspaceFolder): string {
  const real = realFolders.get(folder) ?? realPath(folder.uri.fsPath);
  realFolders.set(folder, real);
  return real;
}
