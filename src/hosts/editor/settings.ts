import * as vscode from 'vscode';
import type { Verdict } from '../../core/ownership/rules/verdict';

type Switch =
  | `warnings.${Exclude<Verdict, 'ok'>}`
  | 'warnings.sessions'
  | 'lineMarks'
  | 'badges.enabled'
  | 'badges.codeowners'
  | 'offerSession'
  | 'openOthersFilesReadOnly';

export const isOn = (setting: Switch): boolean => vscode.workspace.getConfiguration('remit').get(setting) === true;

export const turnOff = (setting: Switch): Thenable<void> =>
  vscode.workspace.getConfiguration('remit').update(setting, false, true);

export const onDidChangeSettings = (listener: () => void): vscode.Disposable =>
  vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('remit') && listener());
