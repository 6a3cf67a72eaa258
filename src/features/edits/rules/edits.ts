import type { Change } from '../../../base/paths/change';
import { DONE_FOLDER } from '../../../core/contracts/rules/done';
import type { Claim } from '../../../core/ledger/rules/claim';
import type { Ownership } from '../../../core/ownership/rules/ownership';
import type { Verdict } from '../../../core/ownership/rules/verdict';
import type { ClaimsInFiles } from '../../journal/rules/selection';

/** A write that the editor or a hook saw. */
export interface Sighting {
  at: string;
  path: string;
  /** The writer's task and owner; null for a session without a claim. */
  task: string | null;
  owner: string | null;
  agent?: string;
  /** Others were writing too, so it may have been one of them. */
  uncertain?: boolean;
  /** The writer took its change back. */
  undone?: boolean;
  /** Its owner said so, whatever was seen. */
  declared?: boolean;
}

/** A write by one session inside another's claim. */
export interface Conflict {
  path: string;
  writer: { task: string | null; owner: string | null };
  holder: { task: string; owner: string };
  uncertain: boolean;
}

export interface Edits {
  own: Change[];
  conflicts: Conflict[];
  /** In nobody's paths, and nobody was seen to write them. */
  unattributed: Change[];
  /** Avoided at the claim and changed since: the owner must say again whether they are part of the task. */
  unclassified: Change[];
  /** Dirty files that are not this task's. A check in this tree sees them. */
  others: Change[];
}

export interface EditFacts {
  claim: Claim;
  inTaskWorktree: boolean;

  changes: readonly Change[];
  ownership: Ownership;
  /** The writes seen by this claim's sessions, and those seen inside its paths. */
  sightings: readonly Sighting[];
  /** Files that were dirty at the claim, not kept, and have not changed since. */
  untouched: ReadonlySet<string>;
  /** The open files with lines that may be the task's, and that its package would lack. */
  inDoubt?: ReadonlySet<string>;
  /** Whether another task answers for a path that no claim covers: it was seen to write it, or it is done. Or it came by a pull. */
  isAccountedFor(change: Change): boolean;
}

/** Sorts a tree's changes into this claim's and the rest. */
export function attributeEdits(facts: EditFacts): Edits {
  const { claim, ownership } = facts;
  // The last claim in a linked worktree does not inherit what its neighbours left behind.
  const inTaskWorktree = facts.inTaskWorktree && !claim.hasNeighbours;
  const writes = latestSightings(facts.sightings);
  const edits: Edits = { own: [], conflicts: [], unattributed: [], unclassified: [], others: [] };

  for (const change of facts.changes) {
    const { path } = change;
    const holder = ownership.holderOf(path);
    const inside = holder.kind === 'claimed' && holder.task === claim.task;
    const writers = writes.get(path) ?? [];
    const seen = writers.some(({ task, uncertain }) => task === claim.task && !uncertain);

    const mayBeOwn = inTaskWorktree || (facts.inTaskWorktree && change.dirty);
    const staysOnBranch = mayBeOwn && ownership.covers(claim.terms.requestedSharedWrites, path);
    const onBranch = inTaskWorktree && !change.dirty;

    if (facts.untouched.has(path) && !onBranch && (!seen || claim.avoided.includes(path))) {
      if (change.dirty) edits.others.push(change);
      continue;
    }
    if (facts.inDoubt?.has(path)) edits.unattributed.push(change);
    if (claim.avoided.includes(path) && !onBranch) edits.unclassified.push(change);
    else if (inside || seen || staysOnBranch || inTaskWorktree) edits.own.push(change);
    else {
      if (change.dirty) edits.others.push(change);
      const isNamed =
        holder.kind === 'claimed' || facts.inDoubt?.has(path) === true || isBookkeeping(change, ownership);
      if (!isNamed && !facts.isAccountedFor(change)) edits.unattributed.push(change);
    }

    if (holder.kind !== 'claimed') continue;
    const self = { task: claim.task, owner: claim.owner, uncertain: false };
    const intruders = inside
      ? writers.filter(({ task }) => task !== claim.task)
      : inTaskWorktree
        ? [self]
        : writers.filter(({ task }) => task === claim.task);
    for (const { task, owner, uncertain = false } of intruders) {
      edits.conflicts.push({
        path,
        writer: { task, owner },
        holder: { task: holder.task, owner: holder.owner },
        uncertain,
      });
    }
  }
  return edits;
}

/** By path, one entry for each writer whose change still stands. A certain sighting outweighs a later uncertain one. */
export function latestSightings(sightings: readonly Sighting[]): Map<string, Sighting[]> {
  const writes = new Map<string, Sighting[]>();
  for (const entry of sightings) {
    const earlier = writes.get(entry.path) ?? [];
    if (entry.uncertain && earlier.some(({ task }) => task === entry.task)) continue;
    writes.set(entry.path, [...earlier.filter(({ task }) => task !== entry.task), ...(entry.undone ? [] : [entry])]);
  }
  return writes;
}

/** The journal knows which lines still stand, and which were assigned. `claims` are those of this worktree. */
export function corrected(
  sightings: readonly Sighting[],
  claims: readonly Claim[],
  journal: ClaimsInFiles,
): Sighting[] {
  const stateOf = ({ path, task }: Sighting) =>
    journal.get(path)?.states.get(claims.find((claim) => claim.task === task)?.work ?? '');
  const known = [...journal].flatMap(([path, { states }]) =>
    claims.flatMap(({ work, task, owner }) => (states.get(work) === 'certain' ? { at: '', path, task, owner } : [])),
  );
  return [...sightings.filter((seen) => seen.declared === true || stateOf(seen) !== 'gone'), ...known];
}

/** Contracts, done records and the integrator's commits are nobody's stray edit. */
function isBookkeeping({ path, dirty }: Change, ownership: Ownership): boolean {
  return ownership.isContractFile(path) || path.startsWith(`${DONE_FOLDER}/`) || (!dirty && ownership.isShared(path));
}

export interface Refusal extends Sighting {
  verdict: Verdict;
  /** The task that holds the path. */
  holder: string | null;
  /** Set where a git command was refused, and not an edit. `path` is then the root. */
  command?: string;
}
