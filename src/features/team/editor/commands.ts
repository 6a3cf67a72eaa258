import * as vscode from 'vscode';
import { RemitError, toRemitError } from '../../../base/errors';
import { leavingText, sharedText } from '../../../core/remote/rules/text';
import { teamStatusOf } from '../../../core/remote/status';
import { pickSubject, type SubjectArgument } from '../../../hosts/editor/commands';
import { ask, inform, noIcons, noLinks, warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { joinTeam, leaveTeam, listRemotes } from '../join';
import type { BackgroundSync } from './background';
import { showClash } from './clashes';

export async function askToJoin(workspace: Workspace, argument: SubjectArgument): Promise<void> {
  const repository = (await pickSubject(workspace, argument))?.repository;
  if (!repository) return;
  const remotes = await listRemotes(repository.snapshot.location);
  if (remotes.length === 0) {
    throw new RemitError(
      'input',
      'no_such_remote',
      'Sharing goes through a git remote. Add one with "git remote add".',
    );
  }
  const picked = await vscode.window.showQuickPick(
    remotes.map((remote) => ({ label: noIcons(remote), remote })),
    {
      title: 'Share claims through which remote?',
      placeHolder: 'Whoever can read it will see your claims, delivery packages and handoffs.',
    },
  );
  if (picked) await shareThrough(repository, picked.remote);
}

export async function shareThrough(repository: Repository, remote: string, restore = false): Promise<void> {
  const title = noLinks(`Sharing claims through ${remote}`);
  const { outcome, snapshot, invitation } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title },
    async () => joinTeam((await repository.context()).snapshot, remote, { restore }),
  );
  await repository.refresh();
  inform(sharedText(outcome, snapshot.claims.length, invitation));
}

export async function syncNow(
  workspace: Workspace,
  background: BackgroundSync,
  argument: SubjectArgument,
): Promise<void> {
  const repository = (await pickSubject(workspace, argument))?.repository;
  if (!repository) return;
  const remote = (await repository.context()).snapshot.ledger.team?.remote;
  if (remote === undefined) {
    inform('This clone shares its claims with nobody.', {
      'Share Claims…': () => askToJoin(workspace, { repository }),
    });
    return;
  }
  // A clash whose notification was closed is shown again, so that it can still be dismissed.
  for (const clash of teamStatusOf(repository.snapshot)?.clashes ?? []) showClash(repository, clash);
  try {
    await background.sync(repository);
  } catch (error) {
    const { code, message } = toRemitError(error);
    const join = () => shareThrough(repository, remote);
    const replace = { "Restore This Clone's Copy…": () => restore(repository, remote) };
    const remedies = {
      remote_ledger_deleted: { 'Put It Back': join },
      remote_ledger_rewritten: { 'Join Again': join, ...replace },
      remote_ledger_invalid: replace,
    }[code];
    if (!remedies) throw error;
    warn(message, remedies);
  }
}

export async function askToLeave(workspace: Workspace, argument: SubjectArgument): Promise<void> {
  const repository = (await pickSubject(workspace, argument))?.repository;
  if (!repository) return;
  const { snapshot } = await repository.context();
  const sharing = teamStatusOf(snapshot);
  if (!sharing) inform('This clone shares its claims with nobody.');
  else if (await ask(`Stop sharing claims through ${sharing.remote}?`, leavingText(snapshot.ledger), 'Stop Sharing')) {
    leaveTeam(snapshot);
    await repository.refresh();
  }
}

async function restore(repository: Repository, remote: string): Promise<void> {
  const detail = 'What the remote has beyond this copy is dropped. Other clones join again with their own claims.';
  if (await ask("Replace the team's ledger with this clone's copy?", detail, 'Replace')) {
    await shareThrough(repository, remote, true);
  }
}
