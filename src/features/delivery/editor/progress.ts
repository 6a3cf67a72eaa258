import * as vscode from 'vscode';
import { oneLine, printable } from '../../../base/text/text';
import type { Progress } from '../../../core/packages/rules/contents';
import { noLinks } from '../../../hosts/editor/messages';
import type { Workspace } from '../../../hosts/editor/workspace';

/** The package keeps the end of a check's output, so the panel may stop following a flood. */
const MOST_SHOWN = 2 << 20;

/** Runs checks under a notification that can cancel them, with their output in a panel as it comes. */
export function withChecks<T>(
  { checkOutput }: Workspace,
  title: string,
  run: (progress: Progress) => Promise<T>,
): Thenable<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: noLinks(title), cancellable: true };
  return vscode.window.withProgress(options, (notification, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    let shown = 0;
    checkOutput.clear();
    return run({
      signal: controller.signal,
      onStart({ name, command }) {
        shown = 0;
        notification.report({ message: noLinks(name) });
        checkOutput.appendLine(oneLine(`> ${command ?? name}`));
        checkOutput.show(true);
      },
      onOutput(text) {
        if (shown >= MOST_SHOWN) return;
        shown += text.length;
        checkOutput.append(printable(text) + (shown >= MOST_SHOWN ? '\n(The rest is not shown.)\n' : ''));
      },
      onResult: ({ name, outcome, note }) =>
        checkOutput.appendLine(oneLine(`${name}: ${outcome.replace('_', ' ')}${note ? ` (${note})` : ''}`) + '\n'),
    });
  });
}
