import path from 'node:path';
import * as vscode from 'vscode';
import { RemitError } from '../../base/errors';
import { some } from '../../base/text/text';
import { ask } from './messages';
import { Repository } from './repository';
import { Workspace } from './workspace';

/** A repository's documents that differ from the disk. With `paths`, only those of these files. */
export function unsavedIn(workspace: Workspace, repository: Repository, paths?: readonly string[]) {
  return [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments].flatMap((document) => {
    const file = document.isDirty && document.uri.scheme === 'file' ? workspace.find(document.uri) : undefined;
    return file?.repository === repository && (paths?.includes(file.path) ?? true) ? { ...file, document } : [];
  });
}

/** Before Remit rewrites files: what the person has typed there is never written over. */
export function requireSaved(workspace: Workspace, repository: Repository, paths: readonly string[]): void {
  const unsaved = unsavedIn(workspace, repository, paths).map((file) => file.path);
  if (unsaved.length === 0) return;
  const message = `There are unsaved changes in ${some(unsaved)}, so nothing was changed. Save or revert them, and try again.`;
  throw new RemitError('refused', 'unsaved_changes', message);
}

/** Before something that reads the disk. False when the person cancels. */
export async function offerToSave(
  workspace: Workspace,
  repository: Repository,
  paths?: readonly string[],
): Promise<boolean> {
  const unsaved = unsavedIn(workspace, repository, paths);
  if (unsaved.length === 0) return true;
  const names = some(unsaved.map((file) => path.basename(file.path)));
  const answer = await ask(
    `Save ${names} first?`,
    'Unsaved changes are left out.',
    'Save All',
    'Continue without Saving',
  );
  if (answer !== 'Save All') return answer !== undefined;
  return (await Promise.all(unsaved.map(async ({ document }) => document.save()))).every(Boolean);
}
