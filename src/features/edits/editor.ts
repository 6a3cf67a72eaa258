import path from 'node:path';
import * as vscode from 'vscode';
import type { Change } from '../../base/paths/change';
import { oneLine } from '../../base/text/text';
import type { Claim } from '../../core/ledger/rules/claim';
import { locationOf, type Snapshot } from '../../core/snapshot';
import { Repository } from '../../hosts/editor/repository';
import { revisionUri } from '../../hosts/editor/revisions';
import { fileUri } from '../../hosts/editor/uris';
import { type ClaimEdits, editsReader } from './edits';

/** The command that opens a changed file beside what it was at the base. */
export function diffCommand({ location: { root }, base }: ClaimEdits, { path: file, change }: Change): vscode.Command {
  const now = change === 'deleted' ? revisionUri(root, file) : fileUri(root, file);
  const title = oneLine(`${path.basename(file)} (since the claim)`);
  return {
    command: 'vscode.diff',
    title: 'Open Changes',
    arguments: [revisionUri(root, file, base), now, title, { preserveFocus: true }],
  };
}

/** A claim's changed files. None when git may not run, or its worktree is not on this machine. */
export function editsOf(repository: Repository, claim: Claim): Promise<ClaimEdits | undefined> {
  return repository.untilClaimChanges(claim, 'edits', async () => {
    const { snapshot } = repository;
    const location = snapshot.location.trusted ? locationOf(snapshot, claim) : undefined;
    const readers = repository.untilFilesChange(
      'edit readers',
      () => new WeakMap<Snapshot, ReturnType<typeof editsReader>>(),
    );
    const read = readers.get(snapshot) ?? editsReader(snapshot);
    readers.set(snapshot, read);
    return location && read(claim, location);
  });
}
