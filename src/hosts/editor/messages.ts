import * as vscode from 'vscode';
import { toRemitError } from '../../base/errors';
import { oneLine } from '../../base/text/text';
import { editorWords } from './rules/editorWords';

/** Buttons by title. One that is false or undefined is left out. */
export type Buttons = Record<string, (() => unknown) | false | undefined>;

/** Without a button, a notification shows only its first line. */
const FITS_ONE_LINE = 50;

/** Nobody waits for a notification: it may never be answered. A button's failure is shown like a command's. */
function show(
  display: (message: string, ...items: string[]) => Thenable<string | undefined>,
  message: string,
  buttons: Buttons,
): void {
  const titles = Object.keys(buttons).filter((title) => buttons[title]);
  if (titles.length === 0 && message.length > FITS_ONE_LINE) titles.push('OK');
  void display(noLinks(editorWords(message)), ...titles).then((title) => {
    const action = title === undefined ? undefined : buttons[title];
    if (action) void guarded(action);
  });
}

export const inform = (message: string, buttons: Buttons = {}): void =>
  show(vscode.window.showInformationMessage, message, buttons);
export const warn = (message: string, buttons: Buttons = {}): void =>
  show(vscode.window.showWarningMessage, message, buttons);

/** A modal question. `detail` may have several lines. Gives the chosen answer, or undefined when it is cancelled. */
export function ask<Answer extends string>(
  message: string,
  detail: string,
  ...answers: Answer[]
): Thenable<Answer | undefined> {
  const lines = detail.split('\n').map(editorWords).map(noLinks);
  return vscode.window.showWarningMessage(noLinks(message), { modal: true, detail: lines.join('\n') }, ...answers);
}

/** Errors that a command of ours or the editor's mends. */
const REMEDIES: Record<string, [title: string, command: string]> = {
  workspace_untrusted: ['Manage Workspace Trust', 'workbench.trust.manage'],
  ledger_damaged: ['Run Doctor', 'remit.doctor'],
  state_damaged: ['Run Doctor', 'remit.doctor'],
  terms_changed: ['Amend Claim', 'remit.amendClaim'],
  task_contract_not_provided: ['Show Problems', 'workbench.actions.view.problems'],
};

export function showError(thrown: unknown): void {
  const { kind, code, message } = toRemitError(thrown);

  const [title, command] = REMEDIES[code] ?? [];
  const buttons = title && command ? { [title]: () => vscode.commands.executeCommand(command) } : {};
  if (code === 'cancelled') inform(message);
  else
    show(kind === 'environment' ? vscode.window.showErrorMessage : vscode.window.showWarningMessage, message, buttons);
}

/** Runs something that a person asked for, and shows its failure in plain words. */
export async function guarded<T>(action: () => T): Promise<Awaited<T> | undefined> {
  try {
    return await action();
  } catch (error) {
    showError(error);
    return undefined;
  }
}

/** Notifications, progress and prompts turn `[text](command:…)` into a live link, and have no escape for it. */
export const noLinks = (text: string): string => oneLine(text).replaceAll('](', ']\u200b(');

/** The status bar and quick picks turn `$(name)` into an icon. */
export const noIcons = (text: string): string => noLinks(text).replaceAll('$(', '$\u200b(');

/** Asks for a line of text that must not be empty. */
export function askText(
  title: string,
  prompt: string,
  options: vscode.InputBoxOptions = {},
): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: noIcons(title),
    prompt: noIcons(prompt),
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() ? undefined : 'A few words are enough.'),
    ...options,
  });
}
