// Loading Remit in one go would keep every other extension waiting, so the editor's bundle is loaded in steps.
import path from 'node:path';
import type * as vscode from 'vscode';
import type { RemitApi } from './api';
import { loadInSteps } from './base/processes/codeCache';

export async function activate(context: vscode.ExtensionContext): Promise<RemitApi> {
  const editor = await loadInSteps(path.join(__dirname, 'editor.js'), ['./yaml.js']);
  return (editor as typeof import('./hosts/editor/main')).activate(context);
}
