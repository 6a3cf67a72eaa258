// Read-only texts that Remit made up: one session's version of a file, a proposal, or settings as an install would leave them.
import * as vscode from 'vscode';
import { oneLine, shortHash } from '../../base/text/text';

const SCHEME = 'remit-text';
const MOST_KEPT = 64 << 20;

/** By their hashes, oldest first. */
const texts = new Map<string, string>();

export const registerTexts = (): vscode.Disposable =>
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => texts.get(query) ?? '(This is no longer kept. Open it again.)',
  });

export const shownText = (content: Buffer | string = ''): string =>
  typeof content !== 'string' && content.includes(0)
    ? `(A binary file of ${content.length} bytes)`
    : content.toString();

export function textUri(file: vscode.Uri, content: Buffer | string | undefined): vscode.Uri {
  const text = shownText(content);
  const hash = shortHash(text);
  texts.delete(hash);
  texts.set(hash, text);
  let kept = 0;
  for (const [key, { length }] of [...texts].reverse()) if ((kept += length) > MOST_KEPT) texts.delete(key);
  return file.with({ scheme: SCHEME, query: hash });
}

/** A side that is undefined is an absent file. */
export interface TextChange {
  file: vscode.Uri;
  before?: Buffer | string;
  after?: Buffer | string;
}

export const showChange = (title: string, { file, before, after }: TextChange): Thenable<unknown> =>
  vscode.commands.executeCommand('vscode.diff', textUri(file, before), textUri(file, after), oneLine(title));

export function showChanges(title: string, changes: readonly TextChange[]): Thenable<unknown> {
  const rows = changes.map(({ file, before, after }) => [
    file,
    ...[before, after].map((side) => (side === undefined ? undefined : textUri(file, side))),
  ]);
  return vscode.commands.executeCommand('vscode.changes', oneLine(title), rows);
}
