import * as vscode from 'vscode';
import { registerCommands, type TargetArgument } from '../../../hosts/editor/commands';
import type { Workspace } from '../../../hosts/editor/workspace';
import { BackgroundSync } from './background';
import { share, stop, syncNow } from './commands';
import { registerFreshness } from './freshness';
import { registerNews } from './news';

export function registerSharing(workspace: Workspace): vscode.Disposable {
  const background = new BackgroundSync(workspace);
  return vscode.Disposable.from(
    background,
    registerFreshness(workspace, background),
    registerNews(workspace),
    registerCommands({
      'remit.share': (argument: TargetArgument) => share(workspace, argument),
      'remit.sync': (argument: TargetArgument) => syncNow(workspace, background, argument),
      'remit.stopSharing': (argument: TargetArgument) => stop(workspace, argument),
    }),
  );
}
