import path from 'node:path';
import * as vscode from 'vscode';
import { toRemitError } from '../../base/errors';
import { oneLine } from '../../base/text/text';
import type { CommandSubject } from './commands';
import { noIcons } from './messages';
import { editorWords } from './rules/editorWords';
import { Throttler } from './throttle';

/** A row of a tree, as plain data. It is also the argument of the commands in its menus. */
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

/** A row that gains children counts as a new one, since the editor would keep it folded. */
const identityOf = ({ key, children }: Row) => `${children ? '+' : '-'}${key}`;

/** A place in the tree. It lasts while its key does, and always holds the latest row. */
export class RowNode {
  readonly id: string;
  /** Set once the editor has asked for them. */
  children?: Promise<RowNode[]>;

  constructor(
    public row: Row,
    readonly parent?: RowNode,
  ) {
    this.id = parent ? `${parent.id}/${encodeURIComponent(identityOf(row))}` : '';
  }
}

/**
 * A tree view that draws rows, asking for them only while it is visible. Other people's text stays text in it. The editor
 * forgets a row from the moment that it is told of a change, so it hears only of real ones, once the new rows are at hand.
 */
export class RowView implements vscode.TreeDataProvider<RowNode>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<RowNode[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view: vscode.TreeView<RowNode>;

  private readonly root: RowNode;
  private readonly listeners: vscode.Disposable;
  private readonly updates = new Throttler(async () => {
    const changed = await update(this.root);
    if (changed.length > 0) this.changed.fire(changed.includes(this.root) ? undefined : changed);
  });

  constructor(id: string, roots: NonNullable<Row['children']>) {
    this.root = new RowNode({ key: '', label: '', children: roots });
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, showCollapseAll: true });
    this.listeners = vscode.Disposable.from(
      this.view.onDidChangeVisibility(() => this.redraw()),
      this.view.onDidCollapseElement(({ element }) => {
        element.children = undefined;
        this.changed.fire([element]);
      }),
    );
  }

  redraw(): void {
    if (this.view.visible) void this.updates.request();
  }

  /** Selects the row that these keys lead to. False when there is none. */
  async reveal(keys: readonly string[]): Promise<boolean> {
    await this.updates.request();
    let node: RowNode | undefined;
    for (const key of keys) {
      node = (await this.getChildren(node)).find(({ row }) => row.key === key);
      if (!node) return false;
    }
    if (node) await this.view.reveal(node, { select: true, focus: true, expand: true });
    return true;
  }

  getChildren(node = this.root): Promise<RowNode[]> {
    return (node.children ??= rowsUnder(node).then((rows) => rows.map((row) => new RowNode(row, node))));
  }

  getParent = ({ parent }: RowNode): RowNode | undefined => (parent === this.root ? undefined : parent);

  getTreeItem({ id, row }: RowNode): vscode.TreeItem {
    const { label, description, tooltip, icon, color, file, context, command, children, expanded } = row;
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const lines = (tooltip ?? [label, description]).filter((line) => typeof line === 'string');
    const item = new vscode.TreeItem(oneLine(label), !children ? None : expanded ? Expanded : Collapsed);
    return Object.assign(item, {
      id,
      description: description && oneLine(description),
      tooltip: lines.filter(Boolean).map(editorWords).map(noIcons).join('\n'),
      // Or a screen reader would say the tooltip alone.
      accessibilityInformation: { label: oneLine(noIcons([label, description].filter(Boolean).join(', '))) },
      iconPath: icon
        ? new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined)
        : file && vscode.ThemeIcon.File,
      resourceUri: file,
      contextValue: context && ` ${context.filter(Boolean).join(' ')} `,
      command,
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.view, this.changed).dispose();
  }
}

async function rowsUnder({ row }: RowNode): Promise<readonly Row[]> {
  try {
    return (await row.children?.()) ?? [];
  } catch (error) {
    return [errorRow(error)];
  }
}

/** Brings what lies beneath a node up to date, and gives the topmost nodes that must be drawn again. */
async function update(node: RowNode): Promise<RowNode[]> {
  const before = await node.children;
  if (!before) return [];
  const known = new Map(before.map((child) => [identityOf(child.row), child]));
  const children: RowNode[] = [];
  const changed: RowNode[] = [];
  for (const row of await rowsUnder(node)) {
    const child = known.get(identityOf(row)) ?? new RowNode(row, node);
    const looksSame = lookOf(child.row) === lookOf(row);
    child.row = row;
    const beneath = await update(child);
    changed.push(...(looksSame ? beneath : [child]));
    children.push(child);
  }
  node.children = Promise.resolve(children);
  return children.length === before.length && children.every((child, index) => child === before[index])
    ? changed
    : [node];
}

const lookOf = (row: Row): string =>
  JSON.stringify(row, (key, value: unknown) => (key === 'repository' ? undefined : value));

export const WARNING = { icon: 'warning', color: 'list.warningForeground' };

export function errorRow(error: unknown): Row {
  return {
    key: 'error',
    label: editorWords(toRemitError(error).message),
    icon: 'error',
    color: 'list.errorForeground',
  };
}

/** Rows for the first of many items, and one that counts the rest. */
export function firstRows<T>(items: readonly T[], rowOf: (item: T) => Row, most = 200): Row[] {
  const rest = items.length > most ? [{ key: '…', label: `and ${items.length - most} more`, icon: 'ellipsis' }] : [];
  return [...items.slice(0, most).map(rowOf), ...rest];
}

/** A file's name as a row's label, with its folder among the notes. */
export function fileWords(file: string, ...notes: (string | false | undefined)[]): Pick<Row, 'label' | 'description'> {
  const { dir, base } = path.posix.parse(file);
  return { label: base, description: [...notes, dir].filter(Boolean).join(' · ') };
}
