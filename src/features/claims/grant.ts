import type { Context } from '../../core/context';
import type { Terms } from '../../core/contracts/rules/types';
import { resourceName } from '../../core/holds/rules/holds';
import { withHold } from '../../core/holds/store/holds';
import { record } from '../../core/ledger/record';
import type { EventBody } from '../../core/ledger/rules/events';
import type { LedgerState } from '../../core/ledger/rules/state';

/**
 * As `record`, for an event that grants `terms`. Their resources are held from before `decide` looks at the holds until
 * the ledger has the event. So `decide` sees a command that uses one, or that command sees this hold or the claim.
 */
export function recordGrant(
  context: Context,
  command: 'remit claim' | 'remit amend',
  { id: task, owner, resources }: Terms,
  decide: (state: LedgerState) => EventBody | undefined,
): Promise<LedgerState> {
  const hold = { command, task, owner, claiming: true };
  return withHold(context.snapshot.location, resources.map(resourceName), hold, () => record(context, decide));
}
