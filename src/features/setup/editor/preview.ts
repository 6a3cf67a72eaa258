import * as vscode from 'vscode';

const SCHEME = 'remit-preview';

/** A file as it would be written. Without `before`, it is new. */
interface FilePreview {
  path: string;
  before?: string;
  after?: string;
}

export interface PreviewedChoice extends vscode.QuickPickItem {
  previews?: readonly FilePreview[];
}

const texts = new Map<string, string>();
const changed = new vscode.EventEmitter<vscode.Uri>();

export function registerPreviews(): vscode.Disposable {
  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) => texts.get(uri.toString()) ?? '',
    }),
  );
}

/** Asks which choices to carry out. A button on a choice shows its files, which close with the question. */
export async function pickWithPreviews<Item extends PreviewedChoice>({
  title,
  placeholder,
  items,
}: {
  title: string;
  placeholder: string;
  items: readonly Item[];
}): Promise<readonly Item[] | undefined> {
  const buttons = [{ iconPath: new vscode.ThemeIcon('diff'), tooltip: 'Show What Changes' }];
  const pick = Object.assign(vscode.window.createQuickPick<Item>(), {
    title,
    placeholder,
    canSelectMany: true,
    ignoreFocusOut: true,
  });
  pick.items = items.map((item) => (item.previews?.length ? { ...item, buttons } : item));
  pick.selectedItems = pick.items.filter(({ picked }) => picked);
  pick.onDidTriggerItemButton(async ({ item }) => {
    for (const preview of item.previews ?? []) await show(preview);
  });
  const answer = await new Promise<readonly Item[] | undefined>((resolve) => {
    pick.onDidAccept(() => resolve(pick.selectedItems));
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  });
  pick.dispose();
  await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).filter(isPreview));
  texts.clear();
  return answer;
}

async function show(preview: FilePreview): Promise<void> {
  const options = { preserveFocus: true, preview: false };
  const after = publish(preview, 'after');
  if (preview.before === undefined) await vscode.window.showTextDocument(after, options);
  else
    await vscode.commands.executeCommand(
      'vscode.diff',
      publish(preview, 'before'),
      after,
      `${preview.path} (preview)`,
      options,
    );
}

function publish(preview: FilePreview, side: 'before' | 'after'): vscode.Uri {
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${side}/${preview.path}` });
  texts.set(uri.toString(), preview[side] ?? '');
  changed.fire(uri);
  return uri;
}

const isPreview = ({ input }: vscode.Tab): boolean =>
  (input instanceof vscode.TabInputText && input.uri.scheme === SCHEME) ||
  (input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME);
