import path from 'node:path';
import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import { some } from '../../../base/text/text';
import type { Claim } from '../../../core/ledger/rules/claim';
import { pathIn } from '../../../core/paths';
import { contractOf } from '../../../core/snapshot';
import { askText, noIcons, warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import { hasDirtyFiles } from '../../edits/edits';
import { patternFor, suggestedAcceptance, writeContract } from '../contracts';
import { obstaclesTo } from '../preflight';
import { pickAcceptance } from './prompts';
import { startTask } from './start';

/** Writes a contract for the selected files and folders and claims it, in at most two prompts. */
export async function claimNewTask(
  repository: Repository,
  selection?: readonly vscode.Uri[],
): Promise<Claim | undefined> {
  const uris = selection ?? (await pickPaths(repository));
  if (!uris) return undefined;
  const { snapshot } = await repository.context();
  const files = uris.map((uri) => pathIn(snapshot.location, uri.fsPath));
  if (!files.every((file) => file !== undefined)) {
    throw new RemitError(
      'input',
      'path_outside_repository',
      `A task lives in one repository. Select only what is inside ${repository.name}.`,
    );
  }
  const exclusivePaths = files.map((file) => patternFor(snapshot, file));
  const obstacles = obstaclesTo(snapshot, exclusivePaths);
  if (obstacles.length > 0) {
    warn([`Cannot claim ${some(exclusivePaths)}.`, ...obstacles].join(' '));
    return undefined;
  }

  const isDirty = await hasDirtyFiles(snapshot, exclusivePaths);
  const isTaken = (name: string) => contractOf(snapshot, name) !== undefined || snapshot.isDone(name);
  const suggestion = path.parse(files[0] || repository.name).name;
  const name = await askText('Claim for a new task', `Name the task that will own ${some(exclusivePaths)}.`, {
    value: isTaken(suggestion) ? '' : suggestion,
    validateInput: (value) =>
      !value.trim() ? 'Give it a name.' : isTaken(value.trim()) ? 'There is already a task of that name.' : undefined,
  });
  if (name === undefined) return undefined;
  const id = name.trim();
  // The second prompt belongs to the dirty files where there are any.
  const acceptance = isDirty ? suggestedAcceptance(snapshot)[0] : await pickAcceptance(snapshot, id);
  if (!acceptance) return undefined;
  writeContract(snapshot, { id, exclusivePaths, acceptance: [acceptance] });
  return startTask(repository, id);
}

/** Without a selection in the Explorer: the active file, one of its folders, or what the person browses to. */
async function pickPaths(repository: Repository): Promise<readonly vscode.Uri[] | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const segments = (active?.scheme === 'file' && pathIn(repository.snapshot.location, active.fsPath)?.split('/')) || [];
  const nearby = segments.map((_, index) => segments.slice(0, index + 1).join('/')).reverse();
  const items = [
    ...nearby.map((file) => ({ label: noIcons(patternFor(repository.snapshot, file)), file })),
    { label: '$(folder-opened) Browse…', file: undefined },
  ];
  const picked =
    nearby.length > 0 ? await vscode.window.showQuickPick(items, { title: 'What will the new task write?' }) : items[0];
  if (picked?.file !== undefined) return [repository.uri(picked.file)];
  const title = 'Folders that the new task will write';
  return (
    picked &&
    vscode.window.showOpenDialog({
      title,
      openLabel: 'Claim',
      defaultUri: repository.uri(''),
      canSelectFolders: true,
      canSelectFiles: false,
      canSelectMany: true,
    })
  );
}
