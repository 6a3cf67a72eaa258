import * as vscode from 'vscode';
import { count } from '../../model/text';
import { pickTarget, registerCommands, type TargetArgument } from '../commands';
import { Debouncer } from '../debounce';
import type { Repository } from '../repository';
import { errorRow, type Row, Tree } from '../tree';
import type { Workspace } from '../workspace';
import { refusalRows } from './alertRows';
import { claimKey, claimRows } from './claimRows';
import { groupRows, UNCLAIMED } from './groupRows';
import { holdRows, Radar } from './nearbyRows';

/** Leases run down with no event, so the view is redrawn from memory this often. */
const CLOCK_MS = 30_000;

/** The Active Claims sidebar. */
export function registerClaimsView(workspace: Workspace): vscode.Disposable {
  const tree: Tree = new Tree('remit.claims', () => {
    const repositories = workspace.inUse;
    if (repositories.length <= 1) return repositories[0] ? rowsOf(repositories[0], radar) : [];
    return repositories.map((repository) => ({
      key: repository.root,
      label: repository.name,
      icon: 'repo',
      expanded: true,
      repository,
      children: () => rowsOf(repository, radar),
    }));
  });
  const redraw = new Debouncer(() => tree.redraw(), 50, 250);
  const radar: Radar = new Radar(() => redraw.request());
  const clock = setInterval(() => tree.view.visible && workspace.inUse.length > 0 && tree.redraw(), CLOCK_MS);

  function update(): void {
    const claims = new Set(workspace.inUse.flatMap(({ snapshot }) => snapshot.claims.map(({ id }) => id))).size;
    tree.view.badge = claims > 0 ? { value: claims, tooltip: count(claims, 'claim') } : undefined;
    redraw.request();
  }

  async function showClaim(argument: TargetArgument): Promise<void> {
    const { repository, task = repository?.session.task } = (await pickTarget(workspace, argument)) ?? {};
    const top = repository && workspace.inUse.length > 1 ? [repository.root] : [];
    const isShown =
      task !== undefined &&
      ((await tree.reveal([...top, claimKey(task)])) || (await tree.reveal([...top, UNCLAIMED, task])));
    if (!isShown) await vscode.commands.executeCommand('remit.claims.focus');
  }

  return vscode.Disposable.from(
    tree,
    redraw,
    new vscode.Disposable(() => clearInterval(clock)),
    workspace.onDidChange(update),
    workspace.onDidChangeFiles(update),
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
