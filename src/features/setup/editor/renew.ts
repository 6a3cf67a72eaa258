import path from 'node:path';
import * as vscode from 'vscode';
import { inform } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { Workspace } from '../../../hosts/editor/workspace';
import { entriesOfAgents, isOutdated } from '../entries';
import { nameOf, planInstall, planUserInstall } from '../install';
import { applyChoices, listed } from './hooks';

const outdatedIn = ({ snapshot: { location } }: Repository) =>
  location.trusted ? entriesOfAgents(location).filter(isOutdated) : [];

/** Offers to renew outdated hooks, once for each file while the window is open. */
export function offerRenewal(workspace: Workspace): vscode.Disposable {
  const examined = new Set<string>();
  const offered = new Set<string>();
  return workspace.onDidChange(() => {
    for (const repository of workspace.repositories.filter(
      ({ root, snapshot }) => snapshot.location.trusted && !examined.has(root),
    )) {
      examined.add(repository.root);
      const fresh = outdatedIn(repository).filter(({ file }) => !offered.has(path.resolve(repository.root, file)));
      for (const { file } of fresh) offered.add(path.resolve(repository.root, file));
      if (fresh.length === 0) continue;
      const names = listed(fresh.map(({ agent }) => nameOf(agent)));
      inform(`Remit's hooks for ${names} are outdated, and may miss calls.`, {
        Renew: () => vscode.commands.executeCommand('remit.renewHooks'),
      });
    }
  });
}

export async function renewHooks(workspace: Workspace, launcher: string[]): Promise<void> {
  let isAnyOutdated = false;
  for (const repository of workspace.repositories) {
    const choices = outdatedIn(repository).map(({ agent, isUsers }) => ({
      label: agent,
      plan: async () =>
        isUsers ? planUserInstall(agent, { launcher }) : planInstall(repository.snapshot.location, agent, { launcher }),
    }));
    isAnyOutdated ||= choices.length > 0;
    await applyChoices(repository, choices, 'Renewed');
  }
  if (!isAnyOutdated) inform("Remit's hooks are up to date.");
}
