import * as vscode from 'vscode';
import { pickSubject, registerCommands, type SubjectArgument } from '../../../hosts/editor/commands';
import type { Repository } from '../../../hosts/editor/repository';
import { errorRow, type Row } from '../../../hosts/editor/rowView';
import type { Workspace } from '../../../hosts/editor/workspace';
import { WorkspaceView } from '../../../hosts/editor/workspaceView';
import { queueOf } from '../queue';
import { previewOf } from './previews';
import { integratedRows, interruptedRows, packageKey, packageRow } from './rows';

/** The Integration view: the packages that wait, with what the gate finds in each. Drawing it runs no check. */
export function registerIntegrationView(workspace: Workspace): vscode.Disposable {
  const tree = new WorkspaceView('remit.integration', workspace, rowsOf);

  async function showFindings(argument: SubjectArgument): Promise<void> {
    const { repository, task } = (await pickSubject(workspace, argument)) ?? {};
    await tree.show(repository, ...(task === undefined ? [] : [[packageKey(task)]]));
  }

  return vscode.Disposable.from(
    tree,

    registerCommands({ 'remit.showFindings': showFindings }),
  );
}

async function rowsOf(repository: Repository): Promise<Row[]> {
  const rows = queueOf(repository.snapshot).map((claim) =>
    previewOf(repository, claim).then(
      (preview) => packageRow(repository, claim, preview),
      (error: unknown) => ({
        ...errorRow(error),
        key: packageKey(claim.task),
        label: claim.task,
        expanded: true,
        children: () => [errorRow(error)],
      }),
    ),
  );
  const [interrupted, integrated] = [interruptedRows(repository), integratedRows(repository)];
  return [...interrupted, ...(await Promise.all(rows)), ...integrated];
}
