import * as vscode from 'vscode';
import { noIcons } from '../../../hosts/editor/messages';
import { CANDIDATES, rangeOf } from './documents';
import type { Linter } from './linter';
import { diagnosticOf } from './problems';

export function registerFixes(linter: Linter): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, { start, end }, { triggerKind }) {
      // The editor also asks at each move of the cursor, and again when the diagnostics change.
      const isAsked = triggerKind === vscode.CodeActionTriggerKind.Invoke;
      const report = isAsked ? await linter.current(document) : linter.reports.get(document);
      if (report?.version !== document.version) return undefined;
      const selected = new vscode.Range(start, end);
      const onLines = report.findings.filter(
        ({ range }) => range.start.line <= end.line && range.end.line >= start.line,
      );
      const touched = onLines.filter(({ range }) => range.intersection(selected));
      return (touched.length > 0 ? touched : onLines).flatMap((finding) =>
        finding.fixes.map(({ title, edits }) => {
          const action = new vscode.CodeAction(noIcons(title), vscode.CodeActionKind.QuickFix);
          action.diagnostics = [diagnosticOf(report.repository, finding)];
          action.isPreferred = finding.fixes.length === 1;
          action.edit = new vscode.WorkspaceEdit();
          for (const edit of edits) action.edit.replace(document.uri, rangeOf(document, edit), edit.text);
          return action;
        }),
      );
    },
  };
  return vscode.languages.registerCodeActionsProvider(CANDIDATES, provider, {
    providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
  });
}
