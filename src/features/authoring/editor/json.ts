import * as vscode from 'vscode';
import { TASKS_FOLDER } from '../../../core/contracts/rules/types';
import type { Workspace } from '../../../hosts/editor/workspace';
import type { AuthoredDocuments } from './documents';

/**
 * A JSON contract may hold comments. Under the tasks folder a schema in the manifest tells the editor so. The manifest
 * cannot know the other places, so a contract there becomes "JSON with Comments", once, which the person can undo.
 */
export function registerJsonComments(workspace: Workspace, documents: AuthoredDocuments): vscode.Disposable {
  const switched = new WeakSet<vscode.TextDocument>();
  function allowComments(document: vscode.TextDocument): void {
    const file = document.languageId === 'json' && !switched.has(document) ? documents.find(document) : undefined;
    if (!file || file.path.startsWith(`${TASKS_FOLDER}/`)) return;
    switched.add(document);
    void vscode.languages.setTextDocumentLanguage(document, 'jsonc');
  }
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(allowComments),
    workspace.onDidChange(() => vscode.workspace.textDocuments.forEach(allowComments)),
  );
}

/** Whether the editor's own JSON support marks this document's syntax errors. */
export function isJsonChecked({ languageId }: vscode.TextDocument): boolean {
  return (
    /^jsonc?$/.test(languageId) &&
    vscode.extensions.getExtension('vscode.json-language-features') !== undefined &&
    vscode.workspace.getConfiguration('json').get('validate.enable', true)
  );
}
