import * as vscode from 'vscode';
import { noIcons } from './messages';

export interface ListItem extends vscode.QuickPickItem {
  /** Opens a tab that shows what the choice is about. */
  preview?: () => unknown;
}

interface Checklist<Item> {
  title: string;
  placeholder: string;
  items: readonly Item[];
}

export const underHeading = <Item extends ListItem>(label: string, items: readonly Item[]): Item[] =>
  items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator } as Item, ...items] : [];

/** Asks which items to tick. The list would cover a preview, so it steps aside until that is closed. */
export async function pickMany<Item extends ListItem>(list: Checklist<Item>): Promise<readonly Item[] | undefined> {
  const buttons = [{ iconPath: new vscode.ThemeIcon('diff'), tooltip: 'Show Changes' }];
  const items = list.items.map((item) => (item.preview ? { ...item, buttons } : item));
  let ticked: readonly Item[] = items.filter(({ picked }) => picked);
  for (;;) {
    const answer = await showList({ ...list, items }, ticked);
    if (!answer?.shown) return answer?.ticked;
    ticked = answer.ticked;
    await answer.shown.preview?.();
    await untilClosed(vscode.window.tabGroups.activeTabGroup.activeTab);
  }
}

function showList<Item extends ListItem>({ title, placeholder, items }: Checklist<Item>, ticked: readonly Item[]) {
  const pick = vscode.window.createQuickPick<Item>();
  Object.assign(pick, { title: noIcons(title), placeholder, canSelectMany: true, ignoreFocusOut: true, items });
  pick.selectedItems = ticked;
  return new Promise<{ ticked: readonly Item[]; shown?: Item } | undefined>((resolve) => {
    pick.onDidTriggerItemButton(({ item }) => resolve({ ticked: pick.selectedItems, shown: item }));
    pick.onDidAccept(() => resolve({ ticked: pick.selectedItems }));
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  }).finally(() => pick.dispose());
}

async function untilClosed(tab: vscode.Tab | undefined): Promise<void> {
  const { tabGroups } = vscode.window;
  const isOpen = () => tabGroups.all.some(({ tabs }) => tabs.some((other) => other === tab));
  let listener: vscode.Disposable | undefined;
  await new Promise((resolve) => {
    listener = tabGroups.onDidChangeTabs(() => isOpen() || resolve(undefined));
    void vscode.window.showInformationMessage('Close this tab to go back to the list.', 'Go Back').then(resolve);
  });
  listener?.dispose();
  if (tab && isOpen()) await tabGroups.close(tab);
}
