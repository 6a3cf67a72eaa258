import * as vscode from 'vscode';
import { count } from '../../../base/text/text';
import { registerCommands } from '../../../hosts/editor/commands';
import { inform, noIcons } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { explainer, type Explanation } from '../explain';
import type { Answer } from '../rules/explanation';

const COMMAND = 'remit.explainProblems';

/** In the order in which they are listed. */
const ICONS: Record<Answer, string> = {
  yours: 'account',
  being_written: 'watch',
  at_rest: 'comment',
  unchanged: 'lock',
  elsewhere: 'git-branch',
  shared: 'organization',
  unclaimed: 'circle-outline',
};

/** Answers "whose error is this?" for all problems at once, and for one among its quick fixes. */
export function registerExplain(workspace: Workspace): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommands({
      [COMMAND]: (uri?: unknown) => (uri instanceof vscode.Uri ? tell(workspace, uri) : list(workspace)),
    }),
    // An extension cannot add to the Problems panel's menu, but its quick fixes are shown there.
    vscode.languages.registerCodeActionsProvider(
      { scheme: 'file' },
      {
        provideCodeActions: ({ uri }, _range, { diagnostics }) =>
          quickAnswer(workspace, uri, diagnostics.filter(isSerious)),
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
}

const isSerious = ({ severity }: vscode.Diagnostic) => severity <= vscode.DiagnosticSeverity.Warning;

/** Only for a file in another task's claim: a light bulb on each of one's own errors would be noise. */
function quickAnswer(workspace: Workspace, uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): vscode.CodeAction[] {
  const file = diagnostics.length > 0 ? workspace.find(uri) : undefined;
  if (!file) return [];
  const { snapshot, caller } = file.repository;
  const holder = snapshot.ownership.holderOf(file.path);
  if (holder.kind !== 'claimed' || holder.task === caller.task) return [];
  const title = noIcons(`Whose error is this? ${explainer({ snapshot, caller })(file.path).message}`);
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  action.diagnostics = diagnostics;
  action.command = { command: COMMAND, title, arguments: [uri] };
  return [action];
}

async function tell(workspace: Workspace, uri: vscode.Uri): Promise<void> {
  const file = workspace.find(uri);
  if (!file) return;
  const { repository, path } = file;
  const { kind, task, message } = explainer(await repository.context())(path);
  inform(`${path}: ${message}`, {
    'Show Claim': kind === 'claimed' && (() => vscode.commands.executeCommand('remit.showClaim', { repository, task })),
  });
}

async function list(workspace: Workspace): Promise<void> {
  const explainers = new Map<Repository, (path: string) => Explanation>();
  const items = [];
  for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
    const serious = diagnostics.filter(isSerious).sort((a, b) => a.severity - b.severity);
    const [first] = serious;
    const file = first && uri.scheme === 'file' ? workspace.find(uri) : undefined;
    if (!first || !file) continue;
    const explain = explainers.get(file.repository) ?? explainer(await file.repository.context());
    explainers.set(file.repository, explain);
    const { answer, message } = explain(file.path);
    items.push({
      iconPath: new vscode.ThemeIcon(ICONS[answer]),
      label: noIcons(file.path),
      description: noIcons(serious.length === 1 ? first.message : count(serious.length, 'problem')),
      detail: noIcons(message),
      rank: Object.keys(ICONS).indexOf(answer),
      open: () => vscode.window.showTextDocument(uri, { selection: first.range }),
    });
  }
  if (items.length === 0) {
    inform('The Problems panel has no errors or warnings in this repository.');
    return;
  }
  items.sort((a, b) => a.rank - b.rank);
  await (await vscode.window.showQuickPick(items, { title: 'Whose error is this?', matchOnDetail: true }))?.open();
}
