import * as vscode from 'vscode';
import { Debouncer } from './debounce';
import type { Repository } from './repository';
import { type Row, RowView } from './rowView';
import type { Workspace } from './workspace';

/** A view of every repository in use, under its name when there are several. It follows their changes. */
export class WorkspaceView extends RowView {
  private readonly redrawing = new Debouncer(() => this.redraw(), 50, 250);
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly id: string,
    private readonly workspace: Workspace,
    rowsOf: (repository: Repository) => Promise<Row[]>,
  ) {
    super(id, () => {
      const repositories = workspace.inUse;
      if (repositories.length <= 1) return repositories[0] ? rowsOf(repositories[0]) : [];
      return repositories.map((repository) => ({
        key: repository.root,
        label: repository.name,
        icon: 'repo',
        expanded: true,
        repository,
        children: () => rowsOf(repository),
      }));
    });
    this.subscriptions = vscode.Disposable.from(
      this.redrawing,
      workspace.onDidChange(this.redrawSoon),
      workspace.onDidChangeFiles(this.redrawSoon),
    );
  }

  readonly redrawSoon = (): void => this.redrawing.request();

  /** Selects the row that the first of these lists of keys leads to, or else just shows the view. */
  async show(repository: Repository | undefined, ...candidates: string[][]): Promise<void> {
    const top = repository && this.workspace.inUse.length > 1 ? [repository.root] : [];
    for (const keys of candidates) if (await this.reveal([...top, ...keys])) return;
    await vscode.commands.executeCommand(`${this.id}.focus`);
  }

  override dispose(): void {
    this.subscriptions.dispose();
    super.dispose();
  }
}
