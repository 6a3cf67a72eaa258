// What a session's package and a task's have in common on the screen.
import * as vscode from 'vscode';
import { count, some } from '../../../base/text/text';
import { localResult } from '../../../core/packages/rules/contents';
import { deliveryMarkdown } from '../../../core/packages/rules/markdown';
import { execute } from '../../../hosts/editor/commands';
import { askText, inform, warn } from '../../../hosts/editor/messages';
import { fileUri } from '../../../hosts/editor/uris';
import { Workspace } from '../../../hosts/editor/workspace';
import { type Delivered, PACKAGE_FILES } from '../deliver';

export const askSummary = (title: string): Thenable<string | undefined> =>
  askText(title, 'Summary: what changed, and why?', { validateInput: undefined });

/** `ifFailed` ends the sentence about a failed check. */
export async function announcePackage(
  { checkOutput }: Workspace,
  { delivery, dir }: Pick<Delivered, 'delivery' | 'dir'>,
  done: string,
  ifFailed: string,
): Promise<void> {
  const failed = delivery.verification.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name);
  const buttons = {
    'Copy for a Pull Request':
      failed.length === 0 && (() => vscode.env.clipboard.writeText(deliveryMarkdown(delivery))),
    'Show Output': failed.length > 0 && (() => checkOutput.show()),
    'Open Patch': () => vscode.commands.executeCommand('vscode.open', fileUri(dir, PACKAGE_FILES.patch)),
  };
  if (failed.length > 0) warn(`${some(failed)} failed. The package says so${ifFailed}`, buttons);
  else inform(`${done}: ${localResult(delivery.verification)}, ${count(delivery.artifacts.length, 'file')}.`, buttons);
  await execute(openPackageCommand(dir));
}

export function openPackageCommand(dir: string): vscode.Command {
  return { command: 'markdown.showPreview', title: 'Open Package', arguments: [fileUri(dir, PACKAGE_FILES.markdown)] };
}
