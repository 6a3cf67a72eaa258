import * as vscode from 'vscode';
import type { Workspace } from '../../../hosts/editor/workspace';
import { registerCompletion } from './completion';
import { AuthoredDocuments } from './documents';
import { registerFixes } from './fixes';
import { registerHover } from './hover';
import { registerJsonComments } from './json';
import { registerLenses } from './lenses';
import { Linter } from './linter';
import { registerProblems } from './problems';

/** All that helps to write a contract or integration.yaml. */
export function registerAuthoring(workspace: Workspace): vscode.Disposable {
  const documents = new AuthoredDocuments(workspace);
  const linter = new Linter(workspace, documents);
  return vscode.Disposable.from(
    documents,
    linter,
    registerProblems(workspace, linter),
    registerFixes(linter),
    registerCompletion(documents),
    registerHover(documents),
    registerLenses(workspace, documents),
    registerJsonComments(workspace, documents),
  );
}
