import * as vscode from 'vscode';
import { toRemitError } from '../../base/errors';
import { type Place, placeOf } from '../../core/ownership/judge';
import { pathIn } from '../../core/paths';
import { isWorktree, worktreesInUse } from '../../core/sessions/worktrees';
import { locate, type Location } from '../../core/snapshot';
import { showError } from './messages';
import { readApart, Repository } from './repository';
import { REVISION_SCHEME } from './revisions';

/** A file of a repository, by its path from the root. */
export interface WorkspaceFile {
  repository: Repository;
  path: string;
}

/** Schemes whose path is that of a file on disk: a side of a diff has the same owner as its file. */
const FILE_SCHEMES = ['file', 'git', 'vscode-notebook-cell', REVISION_SCHEME];

/** The repositories of this window: one for each worktree, however many of its folders are open. */
export class Workspace implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel('Remit', { log: true });
  readonly checkOutput = vscode.window.createOutputChannel('Remit Checks');

  private readonly changed = new vscode.EventEmitter<void>();
  private readonly filesChanged = new vscode.EventEmitter<{ repository: Repository; git: boolean }>();
  private readonly journalChanged = new vscode.EventEmitter<{ repository: Repository; files: boolean }>();
  /** A repository came or went, or has a new snapshot or session. */
  readonly onDidChange = this.changed.event;
  readonly onDidChangeFiles = this.filesChanged.event;
  readonly onDidChangeJournal = this.journalChanged.event;

  private byFolder = new Map<vscode.WorkspaceFolder, Repository>();
  private readonly byRoot = new Map<string, Repository>();
  private readonly opening = new Map<string, Promise<Repository>>();
  private readonly places = new Map<string, Place>();
  private readonly subscriptions: vscode.Disposable;

  constructor(readonly context: vscode.ExtensionContext) {
    const files = vscode.workspace.createFileSystemWatcher('**/*');
    const noticeFile = (uri: vscode.Uri) => this.noticeFile(uri);
    this.subscriptions = vscode.Disposable.from(
      this.log,
      this.checkOutput,
      this.changed,
      this.filesChanged,
      this.journalChanged,
      files,
      files.onDidChange(noticeFile),
      files.onDidCreate(noticeFile),
      files.onDidDelete(noticeFile),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.openFolders()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.refresh()),
      vscode.window.onDidChangeWindowState(({ focused, active }) => focused && active && this.refresh()),
    );
  }

  /** The worktrees of the open folders, whether or not Remit is in use there. */
  get repositories(): Repository[] {
    return [...new Set(this.byFolder.values())];
  }

  /** Those, and their other worktrees in which agents are at work or whose files the window has shown. */
  get all(): Repository[] {
    return [...this.byRoot.values()];
  }

  get inUse(): Repository[] {
    return this.repositories.filter(({ snapshot }) => snapshot.inUse);
  }

  /** The repository of the active file, or else the first in which Remit is in use. */
  get current(): Repository | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const repository = uri && this.find(uri)?.repository;
    return repository?.snapshot.inUse ? repository : this.inUse[0];
  }

  /** A file by its real path, in the worktree that holds it. */
  find(uri: vscode.Uri): WorkspaceFile | undefined {
    if (!FILE_SCHEMES.includes(uri.scheme)) return undefined;
    const place = this.placeOf(uri.fsPath);
    if (!place) return undefined;
    const { location, path } = place;
    const repository = this.byRoot.get(location.root);
    if (repository) return { repository, path };
    if (location.kind === 'plain') return this.inOpenFolder(uri);
    // Agents make worktrees inside the open folder. Their files are judged there, under this window's session.
    const host = this.repositories.find(({ snapshot }) => snapshot.location.commonDir === location.commonDir);
    if (host?.snapshot.inUse) this.open(location, host.choiceKey).catch(() => undefined);
    return undefined;
  }

  async openFolders(): Promise<void> {
    const byFolder = new Map<vscode.WorkspaceFolder, Repository>();
    for (const folder of vscode.workspace.workspaceFolders ?? []) {
      try {
        if (folder.uri.scheme === 'file')
          byFolder.set(folder, await this.open(locate(folder.uri.fsPath, vscode.workspace.isTrusted)));
      } catch (error) {
        showError(error);
      }
    }
    const open = new Set(byFolder.values());
    for (const { root } of this.repositories.filter((repository) => !open.has(repository))) this.close(root);
    this.byFolder = byFolder;
    this.announce();
  }

  refresh(): void {
    for (const repository of this.all) {
      repository.refreshInBackground();
      repository.noticeFiles();
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.all, this.subscriptions).dispose();
  }

  private open(location: Location, choiceKey?: string): Promise<Repository> {
    const opening =
      this.opening.get(location.root) ??
      readApart(location).then((snapshot) => {
        const repository = new Repository(snapshot, this.context.workspaceState, this.log, choiceKey);
        repository.onDidChange(() => this.announce());
        repository.onDidChangeFiles(({ git }) => this.filesChanged.fire({ repository, git }));
        repository.onDidChangeJournal(({ files }) => this.journalChanged.fire({ repository, files }));
        this.byRoot.set(location.root, repository);
        return repository;
      });
    this.opening.set(location.root, opening);
    // A folder that could not be read is tried again when it is next asked for.
    opening.catch(() => this.opening.delete(location.root));
    return opening;
  }

  private close(root: string): void {
    this.byRoot.get(root)?.dispose();
    this.byRoot.delete(root);
    this.opening.delete(root);
  }

  /** Agents make worktrees of their own, and remove them. */
  private followWorktrees(): void {
    const opened = this.repositories;
    for (const [root, repository] of this.byRoot)
      if (this.byFolder.size > 0 && !opened.includes(repository) && !isWorktree(root)) this.close(root);
    for (const { snapshot, choiceKey } of opened)
      for (const root of worktreesInUse(snapshot.location).filter((other) => !this.opening.has(other)))
        void Promise.resolve()
          .then(() => this.open(locate(root), choiceKey))
          .catch((error: unknown) => this.log.warn(toRemitError(error).message));
  }

  private announce(): void {
    this.places.clear();
    this.followWorktrees();
    void vscode.commands.executeCommand('setContext', 'remit.inUse', this.inUse.length > 0);
    this.changed.fire();
  }

  private placeOf(file: string): Place | undefined {
    try {
      const place = this.places.get(file) ?? placeOf(file, vscode.workspace.isTrusted);
      this.places.set(file, place);
      return place;
    } catch (error) {
      this.log.warn(toRemitError(error).message);
      return undefined;
    }
  }

  /** For an open folder itself, and for one that has neither git nor `.remit` to mark its root. */
  private inOpenFolder(uri: vscode.Uri): WorkspaceFile | undefined {
    for (const repository of this.repositories) {
      const path = pathIn(repository.snapshot.location, uri.fsPath);
      if (path !== undefined) return { repository, path };
    }
    return undefined;
  }

  /** A checkout brings thousands of these, so it asks the disk nothing. */
  private noticeFile(uri: vscode.Uri): void {
    if (/\/(\.git|node_modules|\.remit\/local)(\/|$)/.test(uri.path)) return;
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    if (folder) this.byFolder.get(folder)?.noticeFiles();
  }
}
