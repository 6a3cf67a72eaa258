import * as vscode from 'vscode';
import { warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { isWaitedFor } from '../writers';

/** Tells the person, once for each time that the tree closes, that a command cannot start until they pause. */
export function registerBarrierNotice(workspace: Workspace): vscode.Disposable {
  const told = new WeakSet<Repository>();
  return workspace.onDidChange(() => {
    for (const repository of workspace.inUse) {
      const { snapshot, caller } = repository;
      const { barrier } = snapshot;
      if (!barrier) told.delete(repository);
      if (!barrier || !caller.claim || told.has(repository) || !isWaitedFor(snapshot, caller.claim)) continue;
      told.add(repository);
      const { task } = caller.claim;
      warn(
        `${barrier.task ?? 'Another session'} waits to run "${barrier.command}". Pause ${task} once your files are whole.`,
        {
          Pause: () => vscode.commands.executeCommand('remit.pauseSession', { repository, task }),
        },
      );
    }
  });
}
