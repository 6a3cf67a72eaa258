import path from 'node:path';
import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import { some } from '../../../base/text/text';
import type { Claim } from '../../../core/ledger/rules/claim';
import { pathIn } from '../../../core/paths';
import { contractOf } from '../../../core/snapshot';
import { askText, noIcons, warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import { dirtyFilesIn } from '../../edits/edits';
import { patternFor, topFolders, writeContract } from '../contracts';
import { offerFrom } from '../fromFile';
import { obstaclesTo } from '../preflight';
import { pickAcceptance, pickKept } from './prompts';
import { startTask } from './start';

/** Writes a contract for the selected files and folders and claims it. Nothing is written before the last answer. */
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

  const dirtyFiles = await dirtyFilesIn(snapshot, exclusivePaths);
  const isTaken = (name: string) => contractOf(snapshot, name) !== undefined || snapshot.isDone(name);
  const suggestion = path.parse(files[0] || repository.name).name;
  const name = await askText('Claim for a new task', `Name the task that will own ${some(exclusivePaths)}.`, {
    value: isTaken(suggestion) ? '' : suggestion,
    validateInput: (value) =>
      !value.trim() ? 'Give it a name.' : isTaken(value.trim()) ? 'There is already a task of that name.' : undefined,
  });
  if (name === undefined) return undefined;
  const id = name.trim();
  const acceptance = await pickAcceptance(snapshot, id);
  const dirty = acceptance && (dirtyFiles.length > 0 ? await pickKept(id, dirtyFiles) : 'keep');
  if (!acceptance || !dirty) return undefined;
  writeContract(snapshot, { id, exclusivePaths, acceptance: [acceptance] });
  return startTask(repository, id, { dirty });
}

/** Without a selection in the Explorer: the active file, one of its folders, a top folder, or what the person browses to. */
async function pickPaths(repository: Repository): Promise<readonly vscode.Uri[] | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const segments = (active?.scheme === 'file' && pathIn(repository.snapshot.location, active.fsPath)?.split('/')) || [];
  const aboveActive =
    segments[0] === '.remit' ? [] : segments.map((_, index) => segments.slice(0, index + 1).join('/'));
  const nearby = [...new Set([...aboveActive.reverse(), ...topFolders(repository.snapshot)])];
  const taskFile = segments[0] !== '.remit' && segments.at(-1)?.endsWith('.md') ? active?.fsPath : undefined;
  const items: { label: string; file?: string; from?: string }[] = [
    ...nearby.map((file) => ({ label: noIcons(patternFor(repository.snapshot, file)), file })),
    ...(taskFile ? [{ label: '$(checklist) The paths that this file names…', from: taskFile }] : []),
    { label: '$(folder-opened) Browse…' },
  ];
  const picked =
    nearby.length > 0 ? await vscode.window.showQuickPick(items, { title: 'What will the new task write?' }) : items[0];
  if (picked?.file !== undefined) return [repository.uri(picked.file)];
  if (picked?.from !== undefined) return pickNamedPaths(repository, picked.from);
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

async function pickNamedPaths(repository: Repository, from: string): Promise<vscode.Uri[] | undefined> {
  const items = offerFrom(repository.snapshot, from).paths.map((file) => ({
    label: noIcons(file),
    file,
    picked: true,
  }));
  if (items.length === 0) {
    warn('This file names no path that a task could claim. Select the paths in the Explorer.');
    return undefined;
  }
  const kept = await vscode.window.showQuickPick(items, {
    title: 'Untick what the task only reads',
    canPickMany: true,
  });
  return kept?.length ? kept.map(({ file }) => repository.uri(file)) : undefined;
}
