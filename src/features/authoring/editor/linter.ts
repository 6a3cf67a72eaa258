import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { forgeOf } from '../../../core/ownership/codeowners';
import { CODEOWNERS_FILES } from '../../../core/ownership/rules/codeowners';
import { Debouncer } from '../../../hosts/editor/debounce';
import type { Workspace, WorkspaceFile } from '../../../hosts/editor/workspace';
import { lintFile } from '../rules/lint';
import { lintCodeowners } from '../rules/lintCodeowners';
import type { Remark } from '../rules/remark';
import { type AuthoredDocuments, rangeOf } from './documents';

/** What there is to say about one version of an open document. */
export interface LintResult extends WorkspaceFile {
  version: number;
  findings: (Remark & { range: vscode.Range })[];
}

/** Long enough that a half-typed word is not underlined. */
const TYPING_PAUSE_MS = 300;

/** Keeps a report on each open contract, integration.yaml and CODEOWNERS, made from its text as it stands. */
export class Linter implements vscode.Disposable {
  readonly reports = new Map<vscode.TextDocument, LintResult>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly due = new Set<vscode.TextDocument>();
  private running: { document: vscode.TextDocument; stop: AbortController } | undefined;
  private readonly typing = new Debouncer(() => void this.work(), TYPING_PAUSE_MS);
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly workspace: Workspace,
    private readonly documents: AuthoredDocuments,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.typing,
      workspace.onDidChange(() => this.lintSoon(vscode.workspace.textDocuments)),
      workspace.onDidChangeFiles(() => this.lintSoon([...this.reports.keys()])),
      vscode.workspace.onDidOpenTextDocument((document) => this.lintSoon([document])),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0 || !this.find(document)) return;
        if (this.running?.document === document) this.running.stop.abort();
        this.due.add(document);
        this.typing.request();
      }),
      vscode.workspace.onDidCloseTextDocument((document) => this.forget(document)),
    );
  }

  /** The report on the text as it is now. Undefined for another kind of file, or when the text changes meanwhile. */
  async current(document: vscode.TextDocument): Promise<LintResult | undefined> {
    const report = this.reports.get(document);
    return report?.version === document.version ? report : this.lint(document);
  }

  dispose(): void {
    this.due.clear();
    this.running?.stop.abort();
    this.subscriptions.dispose();
  }

  private lintSoon(documents: readonly vscode.TextDocument[]): void {
    for (const document of documents) this.due.add(document);
    void this.work();
  }

  /** One document at a time, so that many open ones cost no longer a task than one. */
  private async work(): Promise<void> {
    if (this.running) return;
    for (const document of this.due) {
      this.due.delete(document);
      const stop = new AbortController();
      this.running = { document, stop };
      try {
        const report = await this.lint(document, stop.signal);
        if (report) {
          this.reports.set(document, report);
          this.changed.fire();
        } else if (!this.find(document)) this.forget(document);
      } catch (error) {
        if (!stop.signal.aborted) this.workspace.log.error(toRemitError(error).message);
      }
      if (stop.signal.aborted) break;
    }
    this.running = undefined;
    if (this.due.size > 0) this.typing.request();
  }

  private async lint(document: vscode.TextDocument, signal?: AbortSignal): Promise<LintResult | undefined> {
    const file = this.find(document);
    if (!file) return undefined;
    const { version } = document;
    const context = this.documents.contextOf(file.repository, signal);
    const text = document.getText();
    const findings = isCodeowners(file)
      ? await lintCodeowners(text, forgeOf(file.repository.snapshot.location.root, file.path, text), context)
      : await lintFile(file.path, text, context);
    if (document.isClosed || document.version !== version) return undefined;
    return { ...file, version, findings: findings.map((item) => ({ ...item, range: rangeOf(document, item) })) };
  }

  private find(document: vscode.TextDocument): WorkspaceFile | undefined {
    const { uri, isClosed } = document;
    if (isClosed) return undefined;
    if (uri.scheme !== 'file' || !uri.path.endsWith('/CODEOWNERS')) return this.documents.find(document);
    const file = this.workspace.find(uri);
    return file?.repository.snapshot.inUse && isCodeowners(file) ? file : undefined;
  }

  private forget(document: vscode.TextDocument): void {
    if (this.reports.delete(document)) this.changed.fire();
  }
}

const isCodeowners = ({ path }: WorkspaceFile): boolean => CODEOWNERS_FILES.some((name) => name === path);
