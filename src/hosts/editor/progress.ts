import * as vscode from 'vscode';
import { noLinks } from './messages';

/** Runs something under a notification that can cancel it. */
export async function withProgress<T>(
  title: string,
  run: (signal: AbortSignal, report: (message: string) => void) => Promise<T>,
): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title: noLinks(title), cancellable: true };
  return vscode.window.withProgress(options, (notification, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    return run(controller.signal, (message) => notification.report({ message: noLinks(message) }));
  });
}
