import { type Hold, worktreeName } from '../../core/holds/rules/holds';
import { readHolds } from '../../core/holds/store/holds';
import { type Claim, leaseOf } from '../../core/ledger/rules/claim';
import { readHeartbeat } from '../../core/ledger/store/heartbeats';
import type { Snapshot } from '../../core/snapshot';
import { busyWriters } from '../edits/note';
import { type Writer, writersOf } from './rules/rest';

/** The sessions of this worktree that are not at rest. */
export function writersIn(snapshot: Snapshot, holds: readonly Hold[]): Writer[] {
  const { location, worktree = '' } = snapshot;
  const claims = snapshot.claims
    .filter((claim) => claim.worktree === worktree)
    .map((claim) => {
      const heartbeat = readHeartbeat(location, claim.work);
      // A heartbeat from before a takeover says nothing about the new holder.
      const hooked = heartbeat?.agent !== undefined && heartbeat.at >= claim.since;
      return { claim, hooked, stale: leaseOf(claim, heartbeat?.at, Date.now()).stale };
    });
  const asking = new Set(holds.filter(({ names }) => names.includes(worktreeName(worktree))).map(({ task }) => task));
  return writersOf({ claims, busy: busyWriters(snapshot), asking });
}

/** Whether an exclusive command waits for this claim, which has no hooks, to be paused. */
export function isWaitedFor(snapshot: Snapshot, { id }: Claim): boolean {
  if (!snapshot.barrier?.waiting) return false;
  return writersIn(snapshot, readHolds(snapshot.location)).some(({ claim, hooked }) => claim?.id === id && !hooked);
}
