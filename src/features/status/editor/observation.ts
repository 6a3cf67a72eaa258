import type { Claim } from '../../../core/ledger/rules/claim';
import { Repository } from '../../../hosts/editor/repository';
import { editsOf } from '../../edits/editor';
import { type Observation, observeClaim } from '../observe';

export function observationOf(repository: Repository, claim: Claim): Promise<Observation> {
  return repository.untilClaimChanges(claim, 'observation', async () =>
    observeClaim(repository.snapshot, claim, await editsOf(repository, claim)),
  );
}
