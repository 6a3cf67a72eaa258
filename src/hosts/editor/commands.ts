import * as vscode from 'vscode';
import { RemitError } from '../../base/errors';
import { guarded, noIcons } from './messages';
import type { Repository } from './repository';
import { RowNode } from './rowView';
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
      vscode.commands.registerCommand(id, (...args: unknown[]) =>
        guarded(() => run(...(args.map((given) => (given instanceof RowNode ? given.row : given)) as never[]))),
      ),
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
