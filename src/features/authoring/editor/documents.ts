import * as vscode from 'vscode';
import type { Span } from '../../../core/contracts/rules/syntax/tree';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace, WorkspaceFile } from '../../../hosts/editor/workspace';
import { authoringContext, isAuthored, type KnownFiles, knownFiles } from '../authoring';
import type { AuthoringContext } from '../rules/context';

/** By name and not by language, which another extension may have changed. `AuthoredDocuments.find` narrows it down. */
export const CANDIDATES: vscode.DocumentSelector = {
  scheme: 'file',
  pattern: '**/*.{yaml,yml,json,md,YAML,YML,JSON,MD}',
};

/** Tells which documents are contracts or integration.yaml, and what surrounds them. */
export class AuthoredDocuments implements vscode.Disposable {
  private readonly known = new WeakMap<Repository, KnownFiles>();
  private readonly subscription: vscode.Disposable;

  constructor(private readonly workspace: Workspace) {
    this.subscription = workspace.onDidChangeFiles(({ repository }) => this.known.delete(repository));
  }

  find({ uri }: vscode.TextDocument): WorkspaceFile | undefined {
    const file = uri.scheme === 'file' && this.workspace.inUse.length > 0 ? this.workspace.find(uri) : undefined;
    return file?.repository.snapshot.inUse && isAuthored(file.repository.snapshot, file.path) ? file : undefined;
  }

  contextOf(repository: Repository, signal?: AbortSignal): AuthoringContext {
    const known = this.known.get(repository) ?? knownFiles(repository.snapshot);
    this.known.set(repository, known);
    return authoringContext(repository.snapshot, known, signal);
  }

  dispose(): void {
    this.subscription.dispose();
  }
}

export const rangeOf = (document: vscode.TextDocument, { start, end }: Span): vscode.Range =>
  new vscode.Range(document.positionAt(start), document.positionAt(end));
