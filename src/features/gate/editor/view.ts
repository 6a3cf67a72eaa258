import * as vscode from 'vscode';
import type { Claim } from '../../../core/ledger/rules/claim';
import { pickSubject, registerCommands, type SubjectArgument } from '../../../hosts/editor/commands';
import type { Repository } from '../../../hosts/editor/repository';
import { errorRow, type Row } from '../../../hosts/editor/rowView';
import type { Workspace } from '../../../hosts/editor/workspace';
import { WorkspaceView } from '../../../hosts/editor/workspaceView';
import { type GatePreview, previewGate, queueOf } from '../queue';
import { integratedRows, interruptedRows, packageKey, packageRow } from './rows';

/** The Integration view: the packages that wait, with what the gate finds in each. Drawing it runs no check. */
export function registerIntegrationView(workspace: Workspace): vscode.Disposable {
  const previews = new Previews();
  const tree = new WorkspaceView('remit.integration', workspace, (repository) => rowsOf(repository, previews));

  async function showFindings(argument: SubjectArgument): Promise<void> {
    const { repository, task } = (await pickSubject(workspace, argument)) ?? {};
    await tree.show(repository, ...(task === undefined ? [] : [[packageKey(task)]]));
  }

  return vscode.Disposable.from(
    tree,
    workspace.onDidChangeFiles(({ repository }) => previews.forget(repository)),
    registerCommands({ 'remit.showFindings': showFindings }),
  );
}

async function rowsOf(repository: Repository, previews: Previews): Promise<Row[]> {
  const rows = queueOf(repository.snapshot).map((claim) =>
    previews.of(repository, claim).then(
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
  return [...interruptedRows(repository), ...(await Promise.all(rows)), ...integratedRows(repository)];
}

/** A preview costs some git processes, so it is kept until a file, a branch or the claim's history changes. */
class Previews {
  private readonly kept = new WeakMap<Repository, Map<string, { key: string; preview: Promise<GatePreview> }>>();
  private last: Promise<unknown> = Promise.resolve();

  of(repository: Repository, claim: Claim): Promise<GatePreview> {
    const { snapshot } = repository;
    const byTask = this.kept.get(repository) ?? new Map<string, { key: string; preview: Promise<GatePreview> }>();
    this.kept.set(repository, byTask);
    const key = [
      claim.id,
      claim.state,
      claim.records.length,
      snapshot.ledger.ended[0]?.end.id,
      snapshot.location.trusted,
    ].join();
    const known = byTask.get(claim.task);
    if (known?.key === key) return known.preview;
    // One at a time, so that a long queue does not start hundreds of processes at once.
    const preview = this.last.then(() => previewGate(snapshot, claim));
    this.last = preview.catch(() => undefined);
    byTask.set(claim.task, { key, preview });
    return preview;
  }

  forget(repository: Repository): void {
    this.kept.delete(repository);
  }
}
