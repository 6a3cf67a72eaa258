import path from 'node:path';
import * as vscode from 'vscode';
import { some } from '../../../base/text/text';
import { noIcons } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import type { Write } from './remedies';

const SHOWN_MS = 10_000;

/** Says in the status bar, once for a task and a file, what becomes of a save that only the flexible policy allows. */
export class OpenFileNotes implements vscode.Disposable {
  private readonly told = new Set<string>();
  private shown: vscode.Disposable | undefined;

  after(repository: Repository, writes: readonly Write[]): void {
    const { claim } = repository.caller;
    const keyOf = (write: Write) => JSON.stringify([repository.root, claim?.work, write.path]);
    const news = writes.filter((write) => write.judgement.open && !this.told.has(keyOf(write)));
    if (!claim || news.length === 0) return;
    for (const write of news) this.told.add(keyOf(write));
    const isShared = news.every(({ judgement }) => judgement.holder.kind === 'shared');
    const files = some(
      news.map((write) => path.posix.basename(write.path)),
      2,
    );
    const text = `${files}: your lines go with ${claim.task}, as ${isShared ? 'a proposal' : '"also edited"'}`;
    this.shown?.dispose();
    this.shown = vscode.window.setStatusBarMessage(`$(info) ${noIcons(text)}`, SHOWN_MS);
  }

  dispose(): void {
    this.shown?.dispose();
  }
}
