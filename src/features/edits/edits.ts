import { hashFiles } from '../../base/files/hashes';
import { findBranch, upstreamOf } from '../../base/git/branches';
import { pathsBroughtIn } from '../../base/git/headLog';
import { isAncestor, mergeBase } from '../../base/git/history';
import { requireTrust } from '../../base/git/location';
import { changesSince, readStatus, type WorktreeStatus } from '../../base/git/status';
import { changedPaths } from '../../base/git/trees';
import type { Change } from '../../base/paths/change';
import type { Claim } from '../../core/ledger/rules/claim';
import type { Location, Snapshot } from '../../core/snapshot';
import { claimsIn } from '../journal/forTasks';
import type { ClaimsInFiles } from '../journal/rules/selection';
import type { Stroke } from '../journal/rules/weave';
import { attributeEdits, corrected, type Edits, latestSightings } from './rules/edits';
import { readBaseline } from './store/baselines';
import { readSightings } from './store/sightings';

/** A claim's edits, and what they are measured from. */
export interface ClaimEdits extends Edits {
  /** The claim's worktree, which need not be the snapshot's. */
  location: Location;
  inTaskWorktree: boolean;
  base: string;
  head: string;
  /** The files that its owner has said to be the task's. */
  declared: ReadonlySet<string>;
  /** The tree on which its lines in others' files are wanted, where that is not HEAD's. */
  onto?: string;
}

/** Reads the edits of any number of claims, asking git for each worktree's status once. */
export function editsReader(snapshot: Snapshot): (claim: Claim, location: Location) => Promise<ClaimEdits> {
  const statuses = new Map<string, Promise<WorktreeStatus>>();
  const journals = new Map<string, Promise<ClaimsInFiles>>();
  return async (claim, location) => {
    const pending = statuses.get(location.root) ?? readStatus(location);
    statuses.set(location.root, pending);
    const status = await pending;
    const neighbours = snapshot.claims.filter(({ worktree, id }) => worktree === claim.worktree && id !== claim.id);
    const inTaskWorktree = location.kind === 'linked' && neighbours.length === 0;
    // A branch that was rebased or reset no longer holds the claim's base.
    const followsTarget =
      inTaskWorktree || (status.branch !== claim.target && !(await isAncestor(location, claim.base, status.head)));
    const base =
      (followsTarget && (await forkPoint(location, claim.target, status))) ||
      ((await startsAtHead(snapshot, claim, location, status)) ? status.head : claim.base);
    const changes = await changesSince(location, base, status);

    const baseline = new Map(readBaseline(location, claim.id).map(({ path, sha256 }) => [path, sha256]));
    const leftOut = await hashFiles(
      location.root,
      changes.map(({ path }) => path).filter((path) => baseline.has(path)),
    );

    const dirty = status.dirty.map(({ path }) => path);
    const journal = journals.get(location.root) ?? claimsIn(location, inTaskWorktree ? [] : dirty, status.head);
    journals.set(location.root, journal);
    const mayHavePulled = !inTaskWorktree && changes.some((change) => !change.dirty);
    const arrived = new Set(mayHavePulled ? await pathsBroughtIn(location, base, status.head) : []);
    const sightings = readSightings(location, claim.work);
    const declared = new Set(sightings.flatMap((seen) => (seen.declared ? seen.path : [])));
    const mayBeOwn = ({ session, work, at }: Stroke) =>
      session === null ? at >= Date.parse(claim.since) : work === claim.work;
    const inDoubt = [...(await journal)].flatMap(([path, { doubtful }]) =>
      doubtful.some(mayBeOwn) && !declared.has(path) && snapshot.ownership.isOpenTo(claim.task, path) ? path : [],
    );
    const edits = attributeEdits({
      inDoubt: new Set(inDoubt),
      claim,
      inTaskWorktree,

      changes,
      ownership: snapshot.ownership,
      sightings: corrected(sightings, [claim, ...neighbours], await journal),
      untouched: new Set(leftOut.filter(({ path, sha256 }) => baseline.get(path) === sha256).map(({ path }) => path)),
      isAccountedFor: accountedFor(snapshot, neighbours, arrived),
    });
    return { ...edits, location, inTaskWorktree, base, head: status.head, declared };
  };
}

/** Other tasks land in the open files too. So work on the target starts at its last commit, unless it has some there. */
async function startsAtHead(
  { ownership }: Snapshot,
  claim: Claim,
  location: Location,
  { head, branch }: WorktreeStatus,
): Promise<boolean> {
  if (!ownership.flexible || branch === undefined || branch !== claim.target) return false;
  const committed = await changedPaths(location, claim.base, head);
  return !committed.some((path) => ownership.holderOf(path).task === claim.task);
}

export const readEdits = (snapshot: Snapshot, claim: Claim, location = snapshot.location): Promise<ClaimEdits> =>
  editsReader(snapshot)(claim, location);

/** The merge-base with the target. When the branch has merged a newer upstream of it than the local one, with that. */
export async function forkPoint(
  location: Location,
  target: string | undefined,
  { head, branch }: WorktreeStatus,
): Promise<string | undefined> {
  if (target === undefined || target === branch) return undefined;
  const { name, commit } = await findBranch(location, target);
  if (commit === undefined || name === branch) return undefined;
  const upstream = await upstreamOf(location, name);
  return mergeBase(location, head, commit, ...(upstream === undefined ? [] : [upstream]));
}

function accountedFor(
  snapshot: Snapshot,
  neighbours: readonly Claim[],
  arrived: ReadonlySet<string>,
): (change: Change) => boolean {
  let writes: ReturnType<typeof latestSightings> | undefined;
  const done = snapshot.rules.contracts.filter(({ terms }) => snapshot.isDone(terms.id));
  return ({ path, dirty }) => {
    writes ??= latestSightings(neighbours.flatMap(({ work }) => readSightings(snapshot.location, work)));
    if (writes.get(path)?.some(({ uncertain }) => !uncertain)) return true;
    return (
      !dirty && (arrived.has(path) || done.some(({ terms }) => snapshot.ownership.covers(terms.exclusivePaths, path)))
    );
  };
}

/** The files that a claim of these paths would have to classify. */
export async function dirtyFilesIn({ location, ownership }: Snapshot, patterns: readonly string[]): Promise<string[]> {
  requireTrust(location);
  const { dirty } = location.kind === 'plain' ? { dirty: [] } : await readStatus(location);
  return dirty.map(({ path }) => path).filter((path) => ownership.covers(patterns, path) && !ownership.isShared(path));
}
