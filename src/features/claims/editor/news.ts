import * as vscode from 'vscode';
import { workingClaim } from '../../../core/callers/rules/caller';
import { type Claim, wasHandedOver } from '../../../core/ledger/rules/claim';
import { guarded, inform, warn } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { Workspace } from '../../../hosts/editor/workspace';

/** Tells of what others have done to the window's task, and of a rejected handoff of any task in its worktree. */
export function registerClaimNews(workspace: Workspace): vscode.Disposable {
  const seen = new WeakMap<Repository, { claims: readonly Claim[]; own?: Claim }>();
  return workspace.onDidChange(() => {
    for (const repository of workspace.repositories) {
      const { snapshot, caller } = repository;
      if (snapshot.ledgerError) continue;
      const before = seen.get(repository);
      const claims = snapshot.ledger.claims.filter(({ worktree }) => worktree === snapshot.worktree);
      // A claim leaves the snapshot a moment before the ledger says how it ended.
      const own =
        workingClaim(caller, snapshot) ??
        claims.find(({ id }) => id === before?.own?.id && !snapshot.claims.some((live) => live.id === id));
      seen.set(repository, { claims, own });
      if (!before || repository.isActing) continue;
      for (const claim of before.claims) tell(repository, claim, claim.id === before.own?.id);
    }
  });
}

function tell(repository: Repository, before: Claim, isOwn: boolean): void {
  const { claims, ended } = repository.snapshot.ledger;
  const { task } = before;
  const now = claims.find((claim) => claim.task === task);
  const known = new Set(before.records.map(({ id }) => id));
  for (const record of now?.id === before.id ? now.records.filter(({ id }) => !known.has(id)) : []) {
    if (record.type === 'handoff_rejected') warn(`The handoff of ${task} was rejected: ${record.reason}`);
    if (record.type === 'returned' && isOwn) warn(`${record.by} returned ${task}: ${record.reason}`);
  }
  if (!isOwn || now?.id === before.id) return;

  const end = ended.find((claim) => claim.end.claim === before.id)?.end;
  if (end) inform(`${end.by} has ${end.type} ${task}, so this window no longer works on it.`);
  else if (now && wasHandedOver(now) && repository.choice.binding === before.id) {
    inform(`${now.owner} has accepted ${task}, so this window no longer works on it.`);
    void guarded(() => repository.choose({ binding: undefined }));
  }
}
