import * as vscode from 'vscode';
import { registerCommands, type SubjectArgument } from '../../../hosts/editor/commands';
import type { Workspace } from '../../../hosts/editor/workspace';
import { BackgroundSync } from './background';
import { askToJoin, askToLeave, syncNow } from './commands';
import { registerFreshness } from './freshness';
import { registerNews } from './news';

export function registerTeam(workspace: Workspace): vscode.Disposable {
  const background = new BackgroundSync(workspace);
  return vscode.Disposable.from(
    background,
    registerFreshness(workspace, background),
    registerNews(workspace),
    registerCommands({
      'remit.share': (argument: SubjectArgument) => askToJoin(workspace, argument),
      'remit.sync': (argument: SubjectArgument) => syncNow(workspace, background, argument),
      'remit.stopSharing': (argument: SubjectArgument) => askToLeave(workspace, argument),
    }),
  );
}
