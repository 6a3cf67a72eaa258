import type { Claim } from '../../../core/ledger/rules/claim';
import { Repository } from '../../../hosts/editor/repository';
import { type GatePreview, previewGate } from '../queue';

/** One at a time, so that a long queue does not start hundreds of processes at once. */
let last: Promise<unknown> = Promise.resolve();

/** What the gate finds in a claim's package. The Integration view and the board both draw this. */
export function previewOf(repository: Repository, claim: Claim): Promise<GatePreview> {
  const { snapshot } = repository;
  const key = ['gate', claim.state, snapshot.ledger.ended[0]?.end.id, snapshot.location.trusted].join();
  return repository.untilClaimChanges(claim, key, () => {
    const preview = last.then(() => previewGate(snapshot, claim));
    last = preview.catch(() => undefined);
    return preview;
  });
}
