import * as vscode from 'vscode';
import { claimOf, type Context } from '../../../core/context';
import { recordsOf } from '../../../core/ledger/rules/claim';
import { HELD_HERE, onClaim } from '../../../hosts/editor/claims';
import { registerCommands } from '../../../hosts/editor/commands';
import { askText, inform } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { finishTask } from '../finish';
import { appliedText, unappliedText } from '../rules/doneRecord';

export function registerFinish(workspace: Workspace): vscode.Disposable {
  return registerCommands({
    'remit.finishTask': onClaim(workspace, { ...HELD_HERE, title: 'Finish which task?', verb: 'Finish' }, finish),
  });
}

async function finish(context: Context, repository: Repository): Promise<void> {
  const held = claimOf(context);
  const summary = await askText(
    `Finish ${held.task}`,
    'This marks the task as done, without the gate. Sum it up for whoever comes next.',
    {
      value: recordsOf(held, 'delivered').at(-1)?.summary,
    },
  );
  if (summary === undefined) return;
  const { claim, record, integrated, applied, unapplied } = await finishTask(context, summary);
  const next = integrated
    ? 'Commit its done record with your work.'
    : `Its claim ends when the done record reaches ${claim.target ?? 'the main worktree'}.`;
  const proposals = [applied.length > 0 && appliedText(applied), unapplied.length > 0 && unappliedText(unapplied)];
  inform([`Finished ${claim.task}.`, next, ...proposals].filter(Boolean).join(' '), {
    'Open Record': () => vscode.window.showTextDocument(repository.uri(record)),
  });
}
