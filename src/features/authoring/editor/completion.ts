import * as vscode from 'vscode';
import { oneLine } from '../../../base/text/text';
import { type Completion, completionsAt } from '../rules/complete';
import { type AuthoredDocuments, CANDIDATES, rangeOf } from './documents';

const KINDS: Record<Completion['kind'], vscode.CompletionItemKind> = {
  key: vscode.CompletionItemKind.Property,
  file: vscode.CompletionItemKind.File,
  folder: vscode.CompletionItemKind.Folder,
  check: vscode.CompletionItemKind.Function,
  task: vscode.CompletionItemKind.Reference,
  value: vscode.CompletionItemKind.Value,
};

const SUGGEST_AGAIN = { title: 'Suggest', command: 'editor.action.triggerSuggest' };

export function registerCompletion(documents: AuthoredDocuments): vscode.Disposable {
  const provider: vscode.CompletionItemProvider = {
    async provideCompletionItems(document, position) {
      const file = documents.find(document);
      if (!file) return undefined;
      const context = documents.contextOf(file.repository);
      const { items, ...span } = await completionsAt(
        file.path,
        document.getText(),
        document.offsetAt(position),
        context,
      );
      const range = rangeOf(document, span);
      // Which paths are offered depends on what has been typed.
      const isIncomplete = items.some(({ kind }) => kind === 'file' || kind === 'folder');
      return new vscode.CompletionList(
        items.map((item, index) => itemOf(item, range, index)),
        isIncomplete,
      );
    },
  };
  return vscode.languages.registerCompletionItemProvider(CANDIDATES, provider, '/', '"', "'", '[');
}

function itemOf(
  { kind, label, text, detail, isList }: Completion,
  range: vscode.Range,
  index: number,
): vscode.CompletionItem {
  const description = detail === undefined ? undefined : oneLine(detail);
  const opensValue = kind === 'key' && text.endsWith(': ');
  const isPath = kind === 'file' || kind === 'folder';
  // A sentence beside a key would push the key itself out of the row.
  const row = { label: oneLine(label), description: kind === 'key' ? undefined : description };
  return Object.assign(new vscode.CompletionItem(row, KINDS[kind]), {
    documentation: description,
    range,
    insertText:
      opensValue && isList ? new vscode.SnippetString().appendText(`${text}[`).appendTabstop(0).appendText(']') : text,
    // Folders come before files, each by name; all else keeps its order, and comes first.
    sortText: isPath ? `${kind === 'folder' ? 1 : 2}${label}` : String(index).padStart(6, '0'),
    command: (opensValue && isList) || (kind === 'folder' && text.endsWith('/')) ? SUGGEST_AGAIN : undefined,
  });
}
