import path from 'node:path';
import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import { claimOf } from '../../../core/context';
import { claimViewer } from '../../../core/ledger/claimView';
import { pickClaim } from '../../../hosts/editor/claims';
import type { SubjectArgument } from '../../../hosts/editor/commands';
import { noIcons } from '../../../hosts/editor/messages';
import type { Workspace } from '../../../hosts/editor/workspace';

/** The folder goes last, so that a `remit` that the person installed comes first. */
export function putOnPath({ environmentVariableCollection: variables }: vscode.ExtensionContext, folder: string): void {
  variables.description = 'Provides the `remit` command.';
  // A login shell may set the PATH anew, so the folder is added again once the shell has started.
  variables.append('PATH', path.delimiter + folder, { applyAtProcessCreation: true, applyAtShellIntegration: true });
}

/** Whatever runs in this terminal works under the claim, in its worktree, until the claim ends or is taken over. */
export async function openTerminal(workspace: Workspace, argument: SubjectArgument): Promise<void> {
  const target = await pickClaim(workspace, argument, { title: 'Open a terminal for which task?' });
  if (!target) return;
  const context = await target.repository.context(target.task);
  const { id, task, worktree } = claimViewer(context.snapshot)(claimOf(context));
  if (worktree === null) {
    throw new RemitError(
      'refused',
      'claimed_elsewhere',
      `The worktree of ${task} is not on this machine. Take the claim over first.`,
    );
  }
  const env = { REMIT_TASK: task, REMIT_CLAIM: id };
  vscode.window
    .createTerminal({ name: noIcons(task), cwd: worktree, env, iconPath: new vscode.ThemeIcon('lock') })
    .show();
}
