import path from 'node:path';
import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import { oneLine } from '../../../base/text/text';
import type { Context } from '../../../core/context';
import { registerCommands } from '../../../hosts/editor/commands';
import { inform, noIcons } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import { revisionUri } from '../../../hosts/editor/revisions';
import type { Workspace } from '../../../hosts/editor/workspace';
import type { Assessment } from '../assess';
import { previewGate } from '../queue';
import { draftSettlement, settleProposal } from '../settleProposal';
import { claimNamed } from '../submission';
import { type GateArgument, integratorContext, pickPackage } from './subject';

interface OpenDraft {
  repository: Repository;
  task: string;
  path: string;
  against: string;
}

/** Settles a proposal in a diff: the target's file on the left, and a draft of the result to edit on the right. */
export function registerSettle(workspace: Workspace): vscode.Disposable {
  const drafts = new Map<string, OpenDraft>();

  async function open(argument: GateArgument): Promise<void> {
    const target = await pickPackage(workspace, argument, {
      title: 'Settle a proposal of which package?',
      applies: ({ assessment }) => settleable(assessment).length > 0,
      none: 'No package has a proposal to settle.',
    });
    const context = target && (await integratorContext(target.repository));
    const file = context && (target.path ?? (await pickPath(context, target.task)));
    if (!context || file === undefined) return;
    const { repository, task } = target;
    const draft = await draftSettlement(context, task, file);
    if ([draft.current, draft.content].some((content) => content?.includes(0))) {
      const sides = [
        { label: noIcons(`Keep the file that ${draft.target.name} has`), side: 'target' as const },
        { label: 'Take the proposed file', side: 'proposal' as const },
      ];
      const picked = await vscode.window.showQuickPick(sides, {
        title: noIcons(`${file} is not text, so it cannot be merged`),
      });
      if (picked) await settleProposal(context, task, file, picked.side, draft.against);
      return;
    }
    const uri = vscode.Uri.file(draft.file);
    drafts.set(uri.toString(), { repository, task, path: file, against: draft.against });
    const title = oneLine(`${path.basename(file)} (${draft.target.name} ↔ result with ${task})`);
    await vscode.commands.executeCommand(
      'vscode.diff',
      revisionUri(repository.root, file, draft.target.tree),
      uri,
      title,
      { preview: false },
    );
    const asked = draft.notes.length > 0 ? `${task} asks: “${draft.notes.join(' ')}” ` : '';
    inform(`${asked}Edit the result, then press ✓ in the editor's title bar.`, { 'Use This Result': () => use(uri) });
  }

  async function use(uri = vscode.window.activeTextEditor?.document.uri): Promise<void> {
    const draft = uri && drafts.get(uri.toString());
    if (!draft)
      throw new RemitError('input', 'no_draft', 'Open the proposal with "Settle Proposal" first. Your edits are kept.');
    await (await vscode.workspace.openTextDocument(uri)).save();
    const { snapshot, caller } = await draft.repository.context();
    const content = await vscode.workspace.fs.readFile(uri);
    await settleProposal(
      { snapshot, caller: { ...caller, integrator: true } },
      draft.task,
      draft.path,
      content,
      draft.against,
    );
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(
        ({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.toString() === uri.toString(),
      ),
    );
    inform(`Settled ${draft.path}. It lands when ${draft.task} is integrated.`);
  }

  return registerCommands({ 'remit.settleProposal': open, 'remit.useSettlement': use });
}

const settleable = (assessment: Assessment | undefined) =>
  assessment?.merge.sharedWrites.filter(({ state }) => state !== 'regenerated') ?? [];

async function pickPath({ snapshot }: Context, task: string): Promise<string | undefined> {
  const { assessment } = await previewGate(snapshot, claimNamed(snapshot, task));
  const items = settleable(assessment).map((write) => ({
    label: noIcons(write.path),
    description: write.state,
    path: write.path,
  }));
  if (items.length === 0) inform(`The package of ${task} has no proposal to settle.`);
  return (items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Settle which file?' }) : items[0])
    ?.path;
}
