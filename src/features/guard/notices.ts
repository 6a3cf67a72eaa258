import { toRemitError } from '../../base/errors';
import { oneLine } from '../../base/text/text';
import type { Context } from '../../core/context';
import { type Claim, recordsOf } from '../../core/ledger/rules/claim';
import { locationOf, type Snapshot } from '../../core/snapshot';
import { readWatch } from '../drift/store/inputWatch';

/** Something that a claim's owner must hear. `key` is the same for as long as it is the same news. */
export interface Notice {
  key: string;
  text: string;
}

/** What is new for this session's claim. Hooks ask on every call, so git starts only when an input may have moved. */
export async function noticesFor({ snapshot, caller: { claim, supersededBy } }: Context): Promise<Notice[]> {
  if (!claim || supersededBy) return [];
  return [returnNotice(claim), rejectionNotice(claim), await driftNotice(snapshot, claim)].filter((notice) => !!notice);
}

function returnNotice(claim: Claim): Notice | undefined {
  const event =
    claim.state === 'active' && claim.reason !== undefined ? recordsOf(claim, 'returned').at(-1) : undefined;
  return (
    event && { key: event.id, text: oneLine(`${event.by} returned the delivery of ${event.task}: ${event.reason}`) }
  );
}

function rejectionNotice(claim: Claim): Notice | undefined {
  const event = claim.records.at(-1);
  if (event?.type !== 'handoff_rejected' || event.claim !== claim.id) return undefined;
  return { key: event.id, text: oneLine(`${event.by} rejected the handoff of ${event.task}: ${event.reason}`) };
}

async function driftNotice(snapshot: Snapshot, claim: Claim): Promise<Notice | undefined> {
  // An agent that has claimed with `--worktree` still runs its hooks from the folder it started in.
  const location = claim.terms.inputs.length > 0 && locationOf(snapshot, claim);
  if (!location) return undefined;
  try {
    const watch =
      readWatch(location, claim) ?? (await (await import('../drift/watch')).watchDrift(snapshot, claim, location));
    return watch.notice;
  } catch (error) {
    // A hook must still give its verdict.
    const { code, message } = toRemitError(error);
    return { key: `drift-${code}`, text: oneLine(`Remit could not look at the inputs of ${claim.task}: ${message}`) };
  }
}
