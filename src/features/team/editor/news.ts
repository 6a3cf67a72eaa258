import type * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { teamStatusOf } from '../../../core/remote/status';
import { inform, warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { invitationOf, leaveTeam } from '../join';
import { showClash } from './clashes';
import { shareThrough } from './commands';

/** Asks a teammate's clone once whether to join, and tells of each clash and each package that stays here. */
export function registerNews(workspace: Workspace): vscode.Disposable {
  const told = new Set<string>();
  const isNews = (key: string) => told.size < told.add(key).size;
  return workspace.onDidChange(() => {
    for (const repository of workspace.inUse) {
      const sharing = teamStatusOf(repository.snapshot);
      if (!sharing)
        invite(workspace, repository).catch((error: unknown) => workspace.log.warn(toRemitError(error).message));
      for (const clash of sharing?.clashes ?? []) if (isNews(clash.id)) showClash(repository, clash);
      for (const { message } of sharing?.withheld ?? []) if (isNews(message)) warn(message);
    }
  });
}

async function invite({ context: { workspaceState } }: Workspace, repository: Repository): Promise<void> {
  const key = `invited:${repository.snapshot.location.stateDir}`;
  const remote = workspaceState.get(key) ? undefined : await invitationOf(repository.snapshot);
  // Another look may have asked while this one waited for git.
  if (remote === undefined || workspaceState.get(key)) return;
  await workspaceState.update(key, true);
  inform(
    `Your team shares its claims through ${remote}. Join with the clone "${repository.name}", so that you see their claims and they see yours?`,
    { Join: () => shareThrough(repository, remote), "Don't Join": () => leaveTeam(repository.snapshot) },
  );
}
