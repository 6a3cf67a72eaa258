import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { filesAt } from '../../../core/paths';
import { Debouncer } from '../../../hosts/editor/debounce';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace, WorkspaceFile } from '../../../hosts/editor/workspace';
import { noteEdits } from '../../edits/note';
import { deservesWarning } from './allowances';
import { StartOffer } from './offer';
import { showWarning } from './warning';
import { type Gesture, keyOf, type Write, WriteHistory } from './writes';

/** Long enough that Save All, or a gesture on many files, gives one message. */
const BATCH_MS = 250;

export const registerSaveGuard = (workspace: Workspace): vscode.Disposable =>
  vscode.Disposable.from(new SaveGuard(workspace));

/** Notes the person's writes, and warns after those that the session may not make. It never holds a save up. */
class SaveGuard implements vscode.Disposable {
  private readonly history = new WriteHistory();
  private readonly offer = new StartOffer();
  private readonly automatic = new Set<string>();
  private readonly warned = new Set<string>();
  /** The files inside what is about to be renamed or deleted, which cannot be listed afterwards. */
  private readonly leaving = new Map<string, WorkspaceFile[]>();
  private batch: Write[] = [];
  private readonly batchEnd = new Debouncer(() => this.flush(), BATCH_MS);
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly workspace: Workspace) {
    const events = vscode.workspace;
    // The editor silently drops a save listener that has thrown a few times.
    const safely =
      <Event>(listener: (event: Event) => void) =>
      (event: Event) => {
        try {
          if (workspace.inUse.length > 0) listener(event);
        } catch (error) {
          workspace.log.error(toRemitError(error).message);
        }
      };
    this.subscriptions = vscode.Disposable.from(
      this.batchEnd,
      events.onWillSaveTextDocument(safely(({ document, reason }) => this.willSave(document.uri, reason))),
      events.onDidSaveTextDocument(safely(({ uri }) => this.didSave(uri))),
      events.onWillSaveNotebookDocument(safely(({ notebook, reason }) => this.willSave(notebook.uri, reason))),
      events.onDidSaveNotebookDocument(safely(({ uri }) => this.didSave(uri))),
      events.onWillCreateFiles(safely(({ files }) => files.forEach((uri) => this.willReplace(uri)))),
      events.onDidCreateFiles(safely(({ files }) => files.forEach((uri) => this.didArrive(uri, 'create')))),
      events.onWillDeleteFiles(safely(({ files }) => files.forEach((uri) => this.willLeave(uri)))),
      events.onDidDeleteFiles(safely(({ files }) => files.forEach((uri) => this.didLeave(uri, 'delete')))),
      events.onWillRenameFiles(
        safely(({ files }) => {
          for (const { oldUri, newUri } of files) {
            this.willLeave(oldUri);
            this.willReplace(newUri);
          }
        }),
      ),
      events.onDidRenameFiles(
        safely(({ files }) => {
          for (const { oldUri, newUri } of files) {
            this.didLeave(oldUri, 'rename');
            this.didArrive(newUri, 'rename');
          }
        }),
      ),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private willSave(uri: vscode.Uri, reason: vscode.TextDocumentSaveReason): void {
    if (reason === vscode.TextDocumentSaveReason.Manual) this.automatic.delete(uri.fsPath);
    else this.automatic.add(uri.fsPath);
    for (const file of this.filesAt(uri)) {
      if (file.repository.judge(file.path).verdict === 'ok') this.history.forget(file);
      else this.history.before(file);
    }
    if (this.batch.length > 0) this.batchEnd.request();
  }

  private didSave(uri: vscode.Uri): void {
    this.wrote(this.filesAt(uri), this.automatic.delete(uri.fsPath) ? 'autoSave' : 'save');
  }

  private willReplace(uri: vscode.Uri): void {
    for (const file of this.filesAt(uri)) this.history.before(file);
  }

  private didArrive(uri: vscode.Uri, gesture: Gesture): void {
    const files = this.filesAt(uri);
    for (const file of files) this.history.beforeCreation(file);
    this.wrote(files, gesture);
  }

  private willLeave(uri: vscode.Uri): void {
    const files = this.filesAt(uri);
    this.leaving.set(uri.fsPath, files);
    for (const file of files.slice(0, MOST_FILES_KEPT)) this.history.before(file);
  }

  private didLeave(uri: vscode.Uri, gesture: Gesture): void {
    this.wrote(this.leaving.get(uri.fsPath) ?? this.filesAt(uri), gesture);
    this.leaving.delete(uri.fsPath);
  }

  private filesAt(uri: vscode.Uri): WorkspaceFile[] {
    if (uri.scheme !== 'file') return [];
    return filesAt(uri.fsPath)
      .flatMap((file) => this.workspace.find(vscode.Uri.file(file)) ?? [])
      .filter(({ repository }) => repository.snapshot.inUse);
  }

  private wrote(files: readonly WorkspaceFile[], gesture: Gesture): void {
    for (const file of files) {
      const outcome = this.history.after(file);
      if (outcome === 'unchanged') continue;
      const { snapshot, caller } = file.repository;
      if (outcome === 'changed') this.batch.push({ ...file, gesture, judgement: file.repository.judge(file.path) });
      this.batchEnd.request();
      noteEdits({ snapshot, caller }, [file.path], outcome === 'restored' ? { undone: true } : {});
    }
  }

  private flush(): void {
    const batch = [...new Map(this.batch.map((write) => [keyOf(write), write])).values()];
    this.batch = [];
    this.history.trim();
    for (const repository of new Set<Repository>(batch.map((write) => write.repository))) {
      const writes = batch.filter((write) => write.repository === repository);
      const warned = writes.filter((write) => this.isNews(write));
      // Undoing a rename takes both of its halves.
      const undone = writes.filter((write) => warned.includes(write) || write.gesture === 'rename');
      if (warned.length > 0) showWarning(repository, warned, undone, this.history);
      else this.offer.after(repository, writes);
    }
  }

  /** A manual save warns until it is allowed. Auto-save warns once for a file, a verdict and a holder. */
  private isNews(write: Write): boolean {
    const { repository, judgement, gesture } = write;
    if (!deservesWarning(repository, judgement)) return false;
    if (gesture !== 'autoSave') return true;
    const key = JSON.stringify([keyOf(write), judgement.verdict, judgement.holder.task, repository.caller.claim?.id]);
    const isRepeat = this.warned.has(key);
    this.warned.add(key);
    return !isRepeat;
  }
}

/** A larger folder still warns, but is too much to read before the editor may go on, and so has no undo. */
const MOST_FILES_KEPT = 200;
