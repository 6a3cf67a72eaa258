// A claim follows its session into a worktree that the agent's own tool made, and back. A hook loads this only then.
import { type AgentId, isSameAgent } from '../../agents/agentEvents';
import type { Location } from '../../base/git/location';
import { oneLine } from '../../base/text/text';
import { readTurns } from '../../core/callers/store/turns';
import { claimOf, type Context, hasLostWorktree } from '../../core/context';
import { type Claim, recordsOf } from '../../core/ledger/rules/claim';
import { locationOf, type Snapshot } from '../../core/snapshot';
import { branchLeftBy, moveClaim, workIn } from '../claims/move';
import { taskWorktreesOf } from '../worktrees/store/taskWorktrees';

/** Moves the caller's claim to the context's worktree, and says so. Gives nothing where the claim must stay. */
export async function followSession(context: Context, session: AgentId, isNewer: boolean): Promise<string | undefined> {
  const { snapshot } = context;
  const { location } = snapshot;
  const claim = claimOf(context);
  const left = locationOf(snapshot, claim);
  const made = taskWorktreesOf(location);
  const taskOf = (place?: Location) => made.find((worktree) => worktree.location.root === place?.root)?.task;
  if ((taskOf(location) ?? claim.task) !== claim.task) return undefined;
  // Whoever asked for a worktree wants no work in the main one.
  if (location.kind === 'main' && taskOf(left) === claim.task) return undefined;
  if (left ? await isInUse(left, claim, session) : await hasWorkToRecover(snapshot, claim)) return undefined;
  // What a worktree that is newer than the claim holds in its paths, a command of the session has just written.
  await moveClaim(context, claim, location, isNewer ? 'keep' : 'avoid');
  return oneLine(`The claim on ${claim.task} has followed this session to ${location.root}.`);
}

/** Another agent under the claim, such as a subagent, may be about to write its first file. */
async function isInUse(left: Location, claim: Claim, session: AgentId): Promise<boolean> {
  const others = readTurns(left).filter(({ id, hints }) => hints.binding === claim.id && !isSameAgent(id, session));
  return others.length > 0 || (await workIn(left, claim)).length > 0;
}

async function hasWorkToRecover(snapshot: Snapshot, claim: Claim): Promise<boolean> {
  if (!hasLostWorktree(snapshot, claim) || recordsOf(claim, 'delivered').length > 0) return true;
  return (await branchLeftBy(snapshot.location, claim))?.hasWork === true;
}
