import * as vscode from 'vscode';
import type { Problem } from '../model/contracts/types';
import { oneLine } from '../model/text';
import type { Workspace } from './workspace';

/** Shows what is wrong in contracts, at its line. */
export function registerProblems(workspace: Workspace): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('remit');
  const draw = () => {
    collection.clear();
    for (const repository of workspace.inUse) {
      collection.set(
        repository.snapshot.rules.problems.map((problem) => [repository.uri(problem.file), [diagnosticOf(problem)]]),
      );
    }
  };
  return vscode.Disposable.from(collection, workspace.onDidChange(draw));
}

function diagnosticOf({ line, column = 1, length = 1000, severity, code, message }: Problem): vscode.Diagnostic {
  const range = new vscode.Range(line - 1, column - 1, line - 1, column - 1 + length);
  const level = severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  return Object.assign(new vscode.Diagnostic(range, oneLine(message), level), { source: 'Remit', code });
}
