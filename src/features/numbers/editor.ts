import * as vscode from 'vscode';
import { pickSubject, registerCommands } from '../../hosts/editor/commands';
import { inform, noIcons } from '../../hosts/editor/messages';
import type { Workspace } from '../../hosts/editor/workspace';
import { nextNumber, requireCounters } from './next';

export function registerNextNumber(workspace: Workspace): vscode.Disposable {
  return registerCommands({ 'remit.nextNumber': (counter?: unknown) => takeNumber(workspace, counter) });
}

/** Gives the id. A program or a key binding may name the counter. */
async function takeNumber(workspace: Workspace, given: unknown): Promise<string | undefined> {
  const repository = (await pickSubject(workspace))?.repository;
  if (!repository) return undefined;
  const items = Object.entries(requireCounters(await repository.refresh())).map(([name, { format, scan }]) => ({
    label: noIcons(name),
    description: noIcons([format, ...scan].join(' · ')),
    name,
  }));
  const counter =
    typeof given === 'string'
      ? given
      : (await vscode.window.showQuickPick(items, { title: 'Take the next number of which counter?' }))?.name;
  if (counter === undefined) return undefined;

  const { id } = await nextNumber(await repository.context(), counter);
  inform(`${id} is yours. No other session gets it.`, {
    Copy: () => vscode.env.clipboard.writeText(id),
    Insert: vscode.window.activeTextEditor && (() => insert(id)),
  });
  return id;
}

function insert(text: string): Thenable<boolean> | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.edit((edit) => edit.replace(editor.selection, text));
}
