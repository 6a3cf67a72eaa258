import * as vscode from 'vscode';
import { fileAt } from '../../core/paths';
import { locate } from '../../core/snapshot';
import { shownText } from './texts';
import { fileUri } from './uris';

export const REVISION_SCHEME = 'remit-revision';

/** A file as a commit or tree holds it, read-only. Without a revision, or where it is absent, it is empty. */
export function revisionUri(root: string, file: string, revision = ''): vscode.Uri {
  return fileUri(root, file).with({
    scheme: REVISION_SCHEME,
    query: JSON.stringify({ root, file, revision }),
  });
}

export function registerRevisions(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(REVISION_SCHEME, {
    async provideTextDocumentContent({ query }) {
      const { root, file, revision } = JSON.parse(query) as { root: string; file: string; revision: string };
      const content = /^[0-9a-f]+$/.test(revision)
        ? await fileAt(locate(root, vscode.workspace.isTrusted), revision, file)
        : undefined;
      return shownText(content);
    },
  });
}
