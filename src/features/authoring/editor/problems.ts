import * as vscode from 'vscode';
import { oneLine } from '../../../base/text/text';
import type { Problem } from '../../../core/contracts/rules/types';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import type { Remark } from '../rules/remark';
import { isJsonChecked } from './json';
import type { Linter, LintResult } from './linter';

/** The editor's own hints stay out of Problems and are hard to see, so ours are information. */
const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  hint: vscode.DiagnosticSeverity.Information,
};

/** Problems of a file on disk that its text does not show. */
const BEYOND_THE_TEXT = ['not_utf8', 'unreadable_file', 'too_many_contracts'];

/** Shows what is wrong at its line: in an open file as its text stands, in any other as it was saved. */
export function registerProblems(workspace: Workspace, linter: Linter): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('remit');
  let drawn = new Map<string, string>();

  function draw(): void {
    const wanted = diagnosticsByFile(workspace, linter);
    const before = drawn;
    drawn = new Map(Array.from(wanted, ([uri, diagnostics]) => [uri, JSON.stringify(diagnostics)]));
    const changed = [...new Set([...before.keys(), ...drawn.keys()])].filter(
      (uri) => before.get(uri) !== drawn.get(uri),
    );
    if (changed.length > 0) collection.set(changed.map((uri) => [vscode.Uri.parse(uri), wanted.get(uri)]));
  }
  return vscode.Disposable.from(collection, workspace.onDidChange(draw), linter.onDidChange(draw));
}

function diagnosticsByFile(workspace: Workspace, { reports }: Linter): Map<string, vscode.Diagnostic[]> {
  const byFile = new Map<string, vscode.Diagnostic[]>();
  for (const [document, { repository, findings }] of reports) {
    const own = isJsonChecked(document) ? findings.filter(({ code }) => code !== 'syntax') : findings;
    byFile.set(
      document.uri.toString(),
      own.map((item) => diagnosticOf(repository, item)),
    );
  }
  for (const repository of workspace.inUse) {
    const open = new Set(
      [...reports.values()].flatMap((report) => (report.repository === repository ? report.path : [])),
    );
    for (const problem of repository.snapshot.rules.problems) {
      if (open.has(problem.file) && !BEYOND_THE_TEXT.includes(problem.code)) continue;
      const uri = repository.uri(problem.file).toString();
      byFile.set(uri, [...(byFile.get(uri) ?? []), plainDiagnostic(savedRange(problem), problem)]);
    }
  }
  return byFile;
}

export function diagnosticOf(repository: Repository, finding: LintResult['findings'][number]): vscode.Diagnostic {
  const relatedInformation = finding.related.map(({ file, line, message }) => ({
    location: new vscode.Location(repository.uri(file), new vscode.Position(line - 1, 0)),
    message: oneLine(message),
  }));
  return Object.assign(plainDiagnostic(finding.range, finding), { relatedInformation });
}

function plainDiagnostic(range: vscode.Range, { severity, code, message }: Remark | Problem): vscode.Diagnostic {
  return Object.assign(new vscode.Diagnostic(range, oneLine(message), SEVERITIES[severity]), { source: 'Remit', code });
}

const savedRange = ({ line, column = 1, length = 1000 }: Problem): vscode.Range =>
  new vscode.Range(line - 1, column - 1, line - 1, column - 1 + length);
