import * as vscode from 'vscode';
import { count } from '../../../base/text/text';
import { pickSubject, registerCommands, type SubjectArgument } from '../../../hosts/editor/commands';
import type { Repository } from '../../../hosts/editor/repository';
import { errorRow, type Row } from '../../../hosts/editor/rowView';
import type { Workspace } from '../../../hosts/editor/workspace';
import { WorkspaceView } from '../../../hosts/editor/workspaceView';
import { refusalRows } from './alertRows';
import { claimKey, claimRows } from './claimRows';
import { groupRows, UNCLAIMED } from './groupRows';
import { holdRows, Radar } from './nearbyRows';

/** Leases run down with no event, so the view is redrawn from memory this often. */
const CLOCK_MS = 30_000;

/** The Active Claims sidebar. */
export function registerClaimsView(workspace: Workspace): vscode.Disposable {
  const radar: Radar = new Radar(() => tree.redrawSoon());
  const tree = new WorkspaceView('remit.claims', workspace, (repository) => rowsOf(repository, radar));
  const clock = setInterval(() => tree.view.visible && workspace.inUse.length > 0 && tree.redraw(), CLOCK_MS);

  function countClaims(): void {
    const claims = new Set(workspace.inUse.flatMap(({ snapshot }) => snapshot.claims.map(({ id }) => id))).size;
    tree.view.badge = claims > 0 ? { value: claims, tooltip: count(claims, 'claim') } : undefined;
  }

  async function showClaim(argument: SubjectArgument): Promise<void> {
    const { repository, task = repository?.caller.task } = (await pickSubject(workspace, argument)) ?? {};
    await tree.show(repository, ...(task === undefined ? [] : [[claimKey(task)], [UNCLAIMED, task]]));
  }

  return vscode.Disposable.from(
    tree,
    new vscode.Disposable(() => clearInterval(clock)),
    workspace.onDidChange(countClaims),
    registerCommands({ 'remit.showClaim': showClaim, 'remit.refresh': () => workspace.refresh() }),
  );
}

/** Nothing at all leaves room for the welcome view. */
async function rowsOf(repository: Repository, radar: Radar): Promise<Row[]> {
  const { ledgerError, claims, rules, ledger } = repository.snapshot;
  if (!ledgerError && claims.length + rules.contracts.length + rules.problems.length + ledger.ended.length === 0)
    return [];
  return [
    ...(ledgerError ? [errorRow(ledgerError)] : []),
    ...holdRows(repository),
    ...(await claimRows(repository)),
    ...radar.rows(repository),
    ...refusalRows(repository),
    ...groupRows(repository),
  ];
}
