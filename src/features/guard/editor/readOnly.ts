import * as vscode from 'vscode';
import { isOn, onDidChangeSettings } from '../../../hosts/editor/settings';
import type { Workspace } from '../../../hosts/editor/workspace';
import { isAllowed } from './allowances';

/**
 * Opens other owners' files read-only, for whoever asks for that. The editor's mark is in memory and applies to the
 * active editor only, so each file is put right when it comes to the front. A mark that the person lifted stays lifted.
 */
export function registerReadOnly(workspace: Workspace): vscode.Disposable {
  const marked = new Set<string>();
  const update = () => {
    const document = vscode.window.activeTextEditor?.document;
    const file = document?.uri.scheme === 'file' && !document.isDirty ? workspace.find(document.uri) : undefined;
    if (!document || !file?.repository.snapshot.inUse) return;
    const judgement = file.repository.judge(file.path);
    const isOthers = judgement.verdict === 'foreign' || (judgement.verdict === 'shared' && !judgement.staysOnBranch);
    const wanted = isOn('openOthersFilesReadOnly') && isOthers && !isAllowed(file.repository, judgement);
    const key = document.uri.toString();
    if (wanted === marked.has(key)) return;
    if (wanted) marked.add(key);
    else marked.delete(key);
    void vscode.commands.executeCommand(
      `workbench.action.files.${wanted ? 'set' : 'reset'}ActiveEditorReadonlyInSession`,
    );
  };
  return vscode.Disposable.from(
    workspace.onDidChange(update),
    onDidChangeSettings(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
