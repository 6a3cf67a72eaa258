import * as vscode from 'vscode';
import type { Acceptance } from '../../../core/contracts/rules/types';
import type { Snapshot } from '../../../core/snapshot';
import { noIcons } from '../../../hosts/editor/messages';
import { suggestedAcceptance } from '../contracts';

/** Asks which dirty files are part of the task, and gives those. */
export async function pickKept(
  task: string,
  paths: readonly string[],
  ticked: readonly string[] = paths,
): Promise<{ keep: string[] } | undefined> {
  const items = paths.map((path) => ({ label: noIcons(path), picked: ticked.includes(path), path }));
  const kept = await vscode.window.showQuickPick(items, {
    title: noIcons(`Keep or avoid these uncommitted changes in ${task}?`),
    placeHolder: 'Ticked files are kept as part of the task. The rest are avoided, and left out of its package.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  return kept && { keep: kept.map(({ path }) => path) };
}

/** One prompt: pick a known check or a review, or type any command. */
export function pickAcceptance(snapshot: Snapshot, task: string): Promise<Acceptance | undefined> {
  const suggested = suggestedAcceptance(snapshot).map(itemOf);
  const pick = vscode.window.createQuickPick<ReturnType<typeof itemOf>>();
  pick.title = noIcons(`What shows that ${task} is done?`);
  pick.placeholder = 'Pick one, or type a command that must pass';
  pick.ignoreFocusOut = true;
  pick.items = suggested;
  pick.onDidChangeValue((value) => {
    const typed = value.trim() && !suggested.some(({ label }) => label === value.trim());
    pick.items = typed
      ? [...suggested, { ...itemOf({ kind: 'run', command: value.trim() }), alwaysShow: true }]
      : suggested;
  });
  return new Promise((resolve) => {
    pick.onDidAccept(() => {
      resolve(pick.activeItems[0]?.acceptance);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}

function itemOf(acceptance: Acceptance): vscode.QuickPickItem & { acceptance: Acceptance } {
  const [icon, label, description] =
    acceptance.kind === 'review'
      ? ['eye', acceptance.text, 'a review']
      : acceptance.kind === 'run'
        ? ['terminal', acceptance.command, 'this command passes']
        : ['beaker', acceptance.name, acceptance.command ?? ''];
  return { iconPath: new vscode.ThemeIcon(icon), label: noIcons(label), description: noIcons(description), acceptance };
}
