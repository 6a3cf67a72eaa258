import * as vscode from 'vscode';
import { toRemitError } from '../../base/errors';
import type { Context } from '../../core/context';
import { filesAt } from '../../core/paths';
import type { Workspace } from '../../hosts/editor/workspace';
import { beginSave, endSave } from './saves';

/** Records the person's saves, creations, renames and deletions, wherever an agent's hooks keep a journal. */
export function registerJournal(workspace: Workspace): vscode.Disposable {
  /** The files inside what is about to be renamed or deleted, which cannot be listed afterwards. */
  const leaving = new Map<string, string[]>();
  const filesOf = (uri: vscode.Uri) => (uri.scheme === 'file' ? filesAt(uri.fsPath) : []);
  const note = (record: (context: Context, paths: string[]) => void, files: readonly string[]) => {
    const found = files.flatMap((file) => workspace.find(vscode.Uri.file(file)) ?? []);
    for (const repository of new Set(found.map((file) => file.repository))) {
      try {
        record(
          repository,
          found.filter((file) => file.repository === repository).map(({ path }) => path),
        );
      } catch (error) {
        // The editor silently drops a save listener that has thrown a few times.
        workspace.log.error(toRemitError(error).message);
      }
    }
  };
  const before = (uri: vscode.Uri) => note(beginSave, filesOf(uri));
  const after = (uri: vscode.Uri) => note(endSave, filesOf(uri));
  const willLeave = (uri: vscode.Uri, to?: vscode.Uri) => {
    const files = filesOf(uri);
    const all = [...files, ...(to ? files.map((file) => to.fsPath + file.slice(uri.fsPath.length)) : [])];
    leaving.set(uri.fsPath, all);
    note(beginSave, all);
  };
  const didLeave = (uri: vscode.Uri) => {
    note(endSave, leaving.get(uri.fsPath) ?? []);
    leaving.delete(uri.fsPath);
  };

  const events = vscode.workspace;
  return vscode.Disposable.from(
    events.onWillSaveTextDocument(({ document }) => before(document.uri)),
    events.onDidSaveTextDocument(({ uri }) => after(uri)),
    events.onWillSaveNotebookDocument(({ notebook }) => before(notebook.uri)),
    events.onDidSaveNotebookDocument(({ uri }) => after(uri)),
    events.onWillCreateFiles(({ files }) => files.forEach(before)),
    events.onDidCreateFiles(({ files }) => files.forEach(after)),
    events.onWillDeleteFiles(({ files }) => files.forEach((uri) => willLeave(uri))),
    events.onDidDeleteFiles(({ files }) => files.forEach(didLeave)),
    events.onWillRenameFiles(({ files }) => files.forEach(({ oldUri, newUri }) => willLeave(oldUri, newUri))),
    events.onDidRenameFiles(({ files }) => files.forEach(({ oldUri }) => didLeave(oldUri))),
  );
}
