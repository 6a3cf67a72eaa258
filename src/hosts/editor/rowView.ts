import * as vscode from 'vscode';
import { toRemitError } from '../../base/errors';
import { oneLine } from '../../base/text/text';
import type { CommandSubject } from './commands';
import { noIcons } from './messages';

/** A row of a tree, as plain data. With `repository` and `task` it is also the target of its inline commands. */
export interface Row extends Partial<CommandSubject> {
  /** Unique among its siblings. */
  key: string;
  label: string;
  description?: string;
  /** Lines of plain text. */
  tooltip?: readonly (string | false | null | undefined)[];
  icon?: string;
  /** The id of a theme colour for the icon. */
  color?: string;
  /** Gives the row a file's icon and badges. */
  file?: vscode.Uri;
  /** Words that `when` clauses of menus test. */
  context?: readonly (string | false | undefined)[];
  command?: vscode.Command;
  children?: () => readonly Row[] | Promise<readonly Row[]>;
  expanded?: boolean;
}

interface PlacedRow extends Row {
  id: string;
  parent?: PlacedRow;
}

/** A tree view that draws rows, asking for them only while it is visible. Other people's text stays text in it. */
export class RowView implements vscode.TreeDataProvider<PlacedRow>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<PlacedRow>;

  constructor(
    id: string,
    private readonly roots: NonNullable<Row['children']>,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, showCollapseAll: true });
  }

  redraw(): void {
    this.changed.fire(undefined);
  }

  /** Selects the row that these keys lead to. False when there is none. */
  async reveal(keys: readonly string[]): Promise<boolean> {
    let node: PlacedRow | undefined;
    for (const key of keys) {
      node = (await this.getChildren(node)).find((child) => child.key === key);
      if (!node) return false;
    }
    if (node) await this.view.reveal(node, { select: true, focus: true, expand: true });
    return true;
  }

  async getChildren(parent?: PlacedRow): Promise<PlacedRow[]> {
    let rows: readonly Row[];
    try {
      rows = (await (parent ? parent.children?.() : this.roots())) ?? [];
    } catch (error) {
      rows = [errorRow(error)];
    }
    return rows.map((row) => ({ ...row, parent, id: `${parent?.id ?? ''}/${encodeURIComponent(row.key)}` }));
  }

  getParent = (node: PlacedRow): PlacedRow | undefined => node.parent;

  getTreeItem({
    id,
    label,
    description,
    tooltip,
    icon,
    color,
    file,
    context,
    command,
    children,
    expanded,
  }: PlacedRow): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const lines = (tooltip ?? [label, description]).filter((line) => typeof line === 'string');
    const item = new vscode.TreeItem(oneLine(label), !children ? None : expanded ? Expanded : Collapsed);
    return Object.assign(item, {
      id,
      description: description && oneLine(description),
      tooltip: lines.filter(Boolean).map(noIcons).join('\n'),
      iconPath: icon
        ? new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined)
        : file && vscode.ThemeIcon.File,
      resourceUri: file,
      contextValue: context && ` ${context.filter(Boolean).join(' ')} `,
      command,
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.changed).dispose();
  }
}

export const WARNING = { icon: 'warning', color: 'list.warningForeground' };

export function errorRow(error: unknown): Row {
  return { key: 'error', label: toRemitError(error).message, icon: 'error', color: 'list.errorForeground' };
}

/** Rows for the first of many items, and one that counts the rest. */
export function firstRows<T>(items: readonly T[], rowOf: (item: T) => Row, most = 200): Row[] {
  const rest = items.length > most ? [{ key: '…', label: `and ${items.length - most} more`, icon: 'ellipsis' }] : [];
  return [...items.slice(0, most).map(rowOf), ...rest];
}
