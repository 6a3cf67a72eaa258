import * as vscode from 'vscode';
import { RemitError } from '../../base/errors';
import type { Context } from '../../core/context';
import { claimViewer } from '../../core/ledger/claimView';
import type { Claim } from '../../core/ledger/rules/claim';
import { guarded, inform, noIcons } from './messages';
import type { Repository } from './repository';
import type { Workspace } from './workspace';

/** What a command acts on. A row of a tree is one; a program may pass a task's id instead. */
export interface CommandSubject {
  repository: Repository;
  task?: string;
}

export type SubjectArgument = Partial<CommandSubject> | string | undefined;

/** Registers commands by id. A failure is shown to the person, and gives undefined. */
export function registerCommands(commands: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(id, (...args: never[]) => guarded(() => run(...args))),
    ),
  );
}

export const execute = ({ command, arguments: args = [] }: vscode.Command): Thenable<unknown> =>
  vscode.commands.executeCommand(command, ...(args as unknown[]));

/** The repository that a command is about: its argument's, the active file's, or the one that the person picks. */
export async function pickSubject(
  workspace: Workspace,
  argument?: SubjectArgument,
): Promise<CommandSubject | undefined> {
  const { repository: given, task } =
    typeof argument === 'string' ? { task: argument, repository: undefined } : (argument ?? {});
  if (given) return { repository: given, task };
  const candidates = workspace.inUse.length > 0 ? workspace.inUse : workspace.repositories;
  if (candidates.length === 0) throw new RemitError('input', 'no_folder', 'Open a folder first.');

  const active =
    vscode.window.activeTextEditor && workspace.find(vscode.window.activeTextEditor.document.uri)?.repository;
  const repository =
    candidates.find((candidate) => candidates.length === 1 || candidate === active) ??
    (
      await vscode.window.showQuickPick(
        candidates.map((candidate) => ({
          label: noIcons(candidate.name),
          description: noIcons(candidate.root),
          candidate,
        })),
        { title: 'Which repository?' },
      )
    )?.candidate;
  return repository && { repository, task };
}

/** The claim that a command is about: its argument's, the session's, or the one that the person picks. */
export async function pickClaim(
  workspace: Workspace,
  argument: SubjectArgument,
  title: string,
): Promise<Required<CommandSubject> | undefined> {
  const subject = await pickSubject(workspace, argument);
  if (!subject) return undefined;
  const { repository } = subject;
  const task =
    subject.task ??
    repository.caller.claim?.task ??
    (await pickAmong(repository, repository.snapshot.claims, title))?.task;
  return task === undefined ? undefined : { repository, task };
}

export async function pickAmong(
  { snapshot }: Repository,
  claims: readonly Claim[],
  title: string,
): Promise<Claim | undefined> {
  if (claims.length === 0) {
    inform('There is no claim that this applies to.');
    return undefined;
  }
  const view = claimViewer(snapshot);
  const items = claims.map((claim) => ({
    label: noIcons(claim.task),
    description: noIcons(`${claim.owner} · ${view(claim).stale ? 'stale' : claim.state}`),
    claim,
  }));
  return (await vscode.window.showQuickPick(items, { title }))?.claim;
}

/** A command that acts on one claim, and shows the result. */
export const onClaim =
  (workspace: Workspace, title: string, run: (context: Context, repository: Repository) => Promise<unknown>) =>
  async (argument: SubjectArgument) => {
    const subject = await pickClaim(workspace, argument, title);
    if (!subject) return;
    await run(await subject.repository.context(subject.task), subject.repository);
    await subject.repository.refresh();
  };
