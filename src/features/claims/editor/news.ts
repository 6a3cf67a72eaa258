import * as vscode from 'vscode';
import { workingClaim } from '../../../core/callers/rules/caller';
import { personName } from '../../../core/context';
import { type Claim, type ClaimRecord, wasHandedOver } from '../../../core/ledger/rules/claim';
import { pendingOffer } from '../../../core/ledger/rules/offer';
import { guarded, inform, warn } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { Workspace } from '../../../hosts/editor/workspace';

/** Tells of what others have done to the window's task, and of handoffs that concern the person. */
export function registerClaimNews(workspace: Workspace): vscode.Disposable {
  const seen = new WeakMap<Repository, { claims: readonly Claim[]; own?: Claim }>();
  return workspace.onDidChange(() => {
    for (const repository of workspace.repositories) {
      const { snapshot, caller } = repository;
      if (snapshot.ledgerError) continue;
      const before = seen.get(repository);
      const { claims } = snapshot.ledger;
      // A claim leaves the snapshot a moment before the ledger says how it ended.
      const isLeaving = ({ id }: Claim) => id === before?.own?.id && !snapshot.claims.some((live) => live.id === id);
      seen.set(repository, { claims, own: workingClaim(caller, snapshot) ?? claims.find(isLeaving) });

      if (caller.supersededBy && wasHandedOver(caller.supersededBy) && repository.choice.binding !== undefined) {
        if (!repository.isActing)
          inform(
            `${caller.supersededBy.owner} has accepted ${caller.supersededBy.task}, so this window no longer works on it.`,
          );
        void guarded(() => repository.choose({ binding: undefined }));
      }
      if (!before || repository.isActing) continue;
      const known = new Set(before.claims.flatMap(({ records }) => records.map(({ id }) => id)));
      for (const claim of claims)
        for (const record of claim.records.filter(({ id }) => !known.has(id)))
          tell(repository, claim, record, claim.id === before.own?.id);
      const end = snapshot.ledger.ended.find((ended) => ended.end.claim === before.own?.id)?.end;
      if (end) inform(`${end.by} has ${end.type} ${end.task}, so this window no longer works on it.`);
    }
  });
}

function tell(repository: Repository, claim: Claim, record: ClaimRecord, isOwn: boolean): void {
  const { snapshot } = repository;
  const { task, owner, worktree } = claim;
  if (record.type === 'returned' && isOwn) warn(`${record.by} returned ${task}: ${record.reason}`);
  if (record.type === 'handoff_rejected' && worktree === snapshot.worktree)
    warn(`The handoff of ${task} was rejected: ${record.reason}`);
  if (
    record.type === 'handoff_offered' &&
    record === pendingOffer(claim) &&
    !isOwn &&
    record.to.toLowerCase() === personName(snapshot).toLowerCase()
  )
    inform(`${owner} offers you ${task}: ${record.goal}`, {
      'Show Offer': () => vscode.commands.executeCommand('remit.acceptHandoff', { repository, task }),
    });
}
