import * as vscode from 'vscode';
import { markdownCode, markdownText } from '../../../base/text/text';
import { explainAt } from '../rules/explain';
import { type AuthoredDocuments, CANDIDATES, rangeOf } from './documents';

export function registerHover(documents: AuthoredDocuments): vscode.Disposable {
  return vscode.languages.registerHoverProvider(CANDIDATES, {
    provideHover(document, position) {
      const file = documents.find(document);
      const found =
        file &&
        explainAt(file.path, document.getText(), document.offsetAt(position), documents.contextOf(file.repository));
      return (
        found &&
        new vscode.Hover(`${markdownCode(found.name)} ${markdownText(found.meaning)}`, rangeOf(document, found))
      );
    },
  });
}
