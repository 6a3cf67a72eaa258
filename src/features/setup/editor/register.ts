import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { pickSubject, registerCommands, type SubjectArgument } from '../../../hosts/editor/commands';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { entriesOfAgents, isOutdated } from '../entries';
import { writeLaunchers } from '../launchers';
import { installHooks, uninstallHooks } from './hooks';
import { registerMcpServer } from './mcpServer';
import { askAndRemove } from './remove';
import { offerRenewal, renewHooks } from './renew';
import { setUp } from './setUp';
import { openTerminal, putOnPath } from './terminal';
import { offerToWatch, pickAndWatch } from './watch';

export function registerSetup(workspace: Workspace): vscode.Disposable {
  const folder = vscode.Uri.joinPath(workspace.context.globalStorageUri, 'bin').fsPath;
  try {
    writeLaunchers(folder);
    putOnPath(workspace.context, folder);
  } catch (error) {
    workspace.log.error(`"remit" is not on the PATH of terminals: ${toRemitError(error).message}`);
  }

  const withLauncher =
    (run: (repository: Repository, launcher: string[]) => Promise<void>) => async (argument: SubjectArgument) => {
      const target = await pickSubject(workspace, argument);
      if (target) await run(target.repository, [writeLaunchers(folder)]);
    };
  return vscode.Disposable.from(
    workspace.onDidChange(() => {
      const found = workspace.repositories.flatMap(({ snapshot }) => entriesOfAgents(snapshot.location));
      void vscode.commands.executeCommand('setContext', 'remit.isWatching', found.length > 0);
      void vscode.commands.executeCommand('setContext', 'remit.hasOutdatedHooks', found.some(isOutdated));
    }),
    offerToWatch(workspace, () => [writeLaunchers(folder)]),
    offerRenewal(workspace),
    registerMcpServer(workspace),
    registerCommands({
      'remit.watchAgents': withLauncher(pickAndWatch),
      'remit.removeFromRepository': withLauncher(askAndRemove),
      'remit.setUp': withLauncher(setUp),
      'remit.installHooks': withLauncher(installHooks),
      'remit.uninstallHooks': withLauncher(uninstallHooks),
      'remit.renewHooks': () => renewHooks(workspace, [writeLaunchers(folder)]),
      'remit.openTerminal': (argument: SubjectArgument) => openTerminal(workspace, argument),
    }),
  );
}
