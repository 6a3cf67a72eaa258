import * as vscode from 'vscode';
import { toRemitError } from '../../base/errors';
import { filesAt } from '../../core/paths';
import { Repository } from './repository';
import { Workspace } from './workspace';

export type Gesture = 'save' | 'autoSave' | 'create' | 'rename' | 'delete';

/** What the person does to some files of one repository. A rename has both names. */
export interface FileGesture {
  repository: Repository;
  paths: string[];
  gesture: Gesture;
  /** A time before it began. */
  since: number;
  /** The file or folder that was renamed. */
  rename?: { from: vscode.Uri; to: vscode.Uri };
}

type Facts = Omit<FileGesture, 'repository' | 'paths'>;

interface Listener {
  before?: (gesture: FileGesture) => void;
  after: (gesture: FileGesture) => void;
}

/** Reports the person's saves, creations, renames and deletions. It never holds one up. */
export function watchGestures(workspace: Workspace, { before, after }: Listener): vscode.Disposable {
  /** The files inside what is renamed or deleted cannot be listed afterwards. */
  const begun = new Map<string, Facts & { files: string[] }>();

  function report(listener: Listener['before'], files: readonly string[], rest: Facts) {
    const found = files.flatMap((file) => workspace.find(vscode.Uri.file(file)) ?? []);
    for (const repository of new Set(found.map((file) => file.repository)))
      listener?.({
        ...rest,
        repository,
        paths: found.filter((file) => file.repository === repository).map((file) => file.path),
      });
  }

  /** The editor silently drops a save listener that has thrown a few times. */
  function safely(uri: vscode.Uri, work: () => void): void {
    try {
      if (uri.scheme === 'file') work();
    } catch (error) {
      workspace.log.error(toRemitError(error).message);
    }
  }

  const will = (uri: vscode.Uri, gesture: Gesture, to?: vscode.Uri) =>
    safely(uri, () => {
      const own = filesAt(uri.fsPath);
      const files = [...own, ...(to ? own.map((file) => to.fsPath + file.slice(uri.fsPath.length)) : [])];
      const facts = { gesture, since: Date.now() - 1, rename: to && { from: uri, to } };
      begun.set(uri.fsPath, { ...facts, files });
      report(before, files, facts);
    });

  const did = (uri: vscode.Uri) =>
    safely(uri, () => {
      const { files, gesture = 'save', since = Date.now(), rename } = begun.get(uri.fsPath) ?? {};
      begun.delete(uri.fsPath);
      report(after, !files || gesture === 'create' ? filesAt(uri.fsPath) : files, { gesture, since, rename });
    });

  const kindOf = (reason: vscode.TextDocumentSaveReason) =>
    reason === vscode.TextDocumentSaveReason.Manual ? 'save' : 'autoSave';
  const events = vscode.workspace;
  return vscode.Disposable.from(
    events.onWillSaveTextDocument(({ document, reason }) => will(document.uri, kindOf(reason))),
    events.onDidSaveTextDocument(({ uri }) => did(uri)),
    events.onWillSaveNotebookDocument(({ notebook, reason }) => will(notebook.uri, kindOf(reason))),
    events.onDidSaveNotebookDocument(({ uri }) => did(uri)),
    events.onWillCreateFiles(({ files }) => files.forEach((uri) => will(uri, 'create'))),
    events.onDidCreateFiles(({ files }) => files.forEach(did)),
    events.onWillDeleteFiles(({ files }) => files.forEach((uri) => will(uri, 'delete'))),
    events.onDidDeleteFiles(({ files }) => files.forEach(did)),
    events.onWillRenameFiles(({ files }) => files.forEach(({ oldUri, newUri }) => will(oldUri, 'rename', newUri))),
    events.onDidRenameFiles(({ files }) => files.forEach(({ oldUri }) => did(oldUri))),
  );
}
