import path from 'node:path';
import * as vscode from 'vscode';
import { claimOf } from '../../core/context';
import type { Claim } from '../../core/ledger/rules/claim';
import { type ClaimNeed, pickClaim } from '../../hosts/editor/claims';
import { type CommandSubject, registerCommands } from '../../hosts/editor/commands';
import { inform, noIcons } from '../../hosts/editor/messages';
import { Repository } from '../../hosts/editor/repository';
import { showChange, showChanges, type TextChange } from '../../hosts/editor/texts';
import { fileUri } from '../../hosts/editor/uris';
import { Workspace } from '../../hosts/editor/workspace';
import { hasProposals, proposalsOf, withdrawProposals } from './propose';

/** A proposal's row is one. */
type ProposalArgument = (Partial<CommandSubject> & { path?: string }) | string | undefined;

export function registerProposals(workspace: Workspace): vscode.Disposable {
  const onProposal =
    (
      need: Pick<ClaimNeed, 'title' | 'verb'>,
      run: (repository: Repository, claim: Claim, file: string) => Thenable<unknown>,
    ) =>
    async (argument: ProposalArgument) => {
      const fits = (claim: Claim, { snapshot }: Repository) => hasProposals(snapshot, claim);
      const { repository, task } =
        (await pickClaim(workspace, argument, { ...need, fits, none: 'No task has made a proposal.' })) ?? {};
      if (!repository) return;
      const claim = claimOf(await repository.context(task));
      const file =
        (typeof argument === 'object' ? argument.path : undefined) ?? (await pickFile(repository, claim, need.title));
      if (file !== undefined) await run(repository, claim, file);
    };
  return registerCommands({
    'remit.openProposal': onProposal({ title: 'Open which proposal?' }, showProposal),
    'remit.withdrawProposal': onProposal(
      { title: 'Withdraw which proposal?', verb: 'Withdraw a proposal of' },
      withdraw,
    ),
  });
}

export const proposedPaths = (repository: Repository, claim: Claim): string[] => [
  ...new Set(proposalsOf(repository, claim).map((proposal) => proposal.path)),
];

async function pickFile(repository: Repository, claim: Claim, title: string): Promise<string | undefined> {
  const items = proposedPaths(repository, claim).map((file) => ({ label: noIcons(file), file }));
  if (items.length === 0) inform(`${claim.task} has made no proposal.`);
  return (items.length > 1 ? await vscode.window.showQuickPick(items, { title }) : items[0])?.file;
}

/** Each of a task's proposals for a file, as a change. One in prose is all new text. */
export function showProposal(repository: Repository, claim: Claim, file: string): Thenable<unknown> {
  const changes = proposalsOf(repository, claim)
    .filter((proposal) => proposal.path === file)
    .map((proposal): TextChange => {
      if ('note' in proposal) return { file: repository.uri(file), after: proposal.note };
      const [before, after] = [proposal.base, proposal.content].map((side) =>
        side === null ? undefined : Buffer.from(side, proposal.encoding),
      );
      return { file: repository.uri(file), before, after };
    });
  const title = `${path.posix.basename(file)} (proposed by ${claim.task})`;
  return changes[0] && changes.length === 1 ? showChange(title, changes[0]) : showChanges(title, changes);
}

async function withdraw(repository: Repository, { task }: Claim, file: string): Promise<void> {
  const [copy] = withdrawProposals(await repository.context(task), file).copies;
  await repository.refresh();
  inform(`Withdrew the proposal for ${file}.`, {
    'Open Its Text': copy !== undefined && (() => vscode.commands.executeCommand('vscode.open', fileUri(copy))),
  });
}
