import { resolveCaller, workingClaim } from '../../core/callers/rules/caller';
import { readBinding } from '../../core/callers/store/bindings';
import { readTurns } from '../../core/callers/store/turns';
import type { Context } from '../../core/context';
import type { Claim } from '../../core/ledger/rules/claim';
import { renewHeartbeat } from '../../core/ledger/store/heartbeats';
import type { Judgement } from '../../core/ownership/rules/verdict';
import type { Snapshot } from '../../core/snapshot';
import type { Refusal, Sighting } from './rules/edits';
import { appendRefusals, appendSightings, readRefusals } from './store/sightings';

type SightingFlags = Pick<Sighting, 'uncertain' | 'undone' | 'declared'>;

/** Notes writes that were seen, for the writer's claim and for each claim they fell in, and renews the lease. */
export function noteEdits(context: Context, paths: readonly string[], sighting: SightingFlags = {}): void {
  const { snapshot } = context;
  const own = workingClaim(context.caller, context.snapshot);
  const byWork = new Map<string, Sighting[]>();
  for (const path of paths) {
    const holder = snapshot.ownership.holderOf(path);
    const holding = holder.kind === 'claimed' && holder.claim.worktree === snapshot.worktree ? holder.claim : undefined;
    for (const claim of new Set([own, holding])) {
      if (!claim) continue;
      const entries = byWork.get(claim.work) ?? [];
      entries.push({ ...entryFor(context, path), ...sighting });
      byWork.set(claim.work, entries);
    }
  }
  for (const [work, entries] of byWork) appendSightings(snapshot.location, work, entries);
  renewLease(context);
}

export function noteRefusals(context: Context, refused: readonly Judgement[]): void {
  const refusals = refused.map(({ path, verdict, holder }) => ({
    ...entryFor(context, path),
    verdict,
    holder: holder.task,
  }));
  appendRefusals(context.snapshot.location, refusals);
}

/** Notes a command that would have taken the work of `holder`. */
export function noteRefusedCommand(context: Context, command: string, holder: Claim): void {
  appendRefusals(context.snapshot.location, [
    { ...entryFor(context, '.'), command, verdict: 'foreign', holder: holder.task },
  ]);
}

/** The latest refusals of every worktree, newest first. Of those that repeat one another, only the last is given. */
export function recentRefusals({ location }: Snapshot): Refusal[] {
  const seen = new Set<string>();
  return readRefusals(location)
    .reverse()
    .filter(({ task, agent, path, command }) => {
      const key = JSON.stringify([task, agent, path, command]);
      return !seen.has(key) && seen.add(key);
    });
}

export function renewLease(context: Context): void {
  const claim = workingClaim(context.caller, context.snapshot);
  if (claim) renewHeartbeat(context.snapshot.location, claim.work, context.caller.agent);
}

export interface BusyWriter {
  agent?: string;
  /** None for an agent without a claim. */
  claim?: Claim;
  /** When its hook last ran. */
  at: string;
}

/** The agents that have edited in this worktree and not yet ended their turn. A claim that is not active is at rest. */
export function busyWriters(snapshot: Snapshot): BusyWriter[] {
  const { location } = snapshot;
  return readTurns(location).flatMap(({ kind, id, hints, at }) => {
    const binding = readBinding(location, id) ?? hints.binding;
    const { claim, supersededBy, agent } = resolveCaller({ ...hints, binding }, snapshot);
    const isAtRest = kind !== 'busy' || supersededBy !== undefined || (claim !== undefined && claim.state !== 'active');
    return isAtRest ? [] : [{ agent, claim, at: new Date(at).toISOString() }];
  });
}

function entryFor(context: Context, path: string): Sighting {
  const claim = workingClaim(context.caller, context.snapshot);
  return {
    at: new Date().toISOString(),
    path,
    task: claim?.task ?? null,
    owner: claim?.owner ?? null,
    agent: context.caller.agent,
  };
}
