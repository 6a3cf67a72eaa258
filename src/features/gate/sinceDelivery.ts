// What has changed since a package was delivered.
import { findBranch, isOnAnyBranch } from '../../base/git/branches';
import { isAncestor } from '../../base/git/history';
import { changedPaths } from '../../base/git/trees';
import { covers } from '../../base/paths/match';
import type { Proposal } from '../../core/packages/rules/format';
import { locationOf, readSnapshot, type Snapshot } from '../../core/snapshot';
import { type Contents, readContents } from '../delivery/contents';
import { readDrift } from '../drift/drift';
import { type ClaimEdits, readEdits } from '../edits/edits';
import type { Submission } from './submission';

/** The task's work as its worktree has it now. */
export interface PresentWork extends Contents {
  edits: ClaimEdits;
  /**
   * The open files in which others' lines have landed since the delivery, and the task's are as delivered. Where those
   * stand among the others' is best known from the worktree.
   */
  placed: ReadonlySet<string>;
}

export interface SinceDelivery {
  /** The task's files and proposals that differ from the package. Undefined when nothing here can tell. */
  changed: string[] | undefined;
  present?: PresentWork;
}

type Delivered = Pick<Submission, 'location' | 'claim' | 'delivery' | 'trees' | 'changes' | 'target'>;

export async function readSinceDelivery(asker: Snapshot, submission: Delivered): Promise<SinceDelivery> {
  const { claim, delivery, trees, target, changes: delivered } = submission;
  const location = locationOf(asker, claim);
  if (!location) return { changed: await laterCommits(submission) };
  const snapshot = location.root === asker.location.root ? asker : await readSnapshot(location);
  const isOnUncommitted =
    asker.ownership.flexible && target.uncommitted.length > 0 && target.checkout?.root === location.root;
  const edits = { ...(await readEdits(snapshot, claim)), onto: isOnUncommitted ? target.tree : undefined };
  if (edits.own.length === 0 && (await hasLeftBranch(submission, edits.head)))
    return { changed: await laterCommits(submission) };

  const caller = { claim, task: claim.task, integrator: false };
  const now = await readContents({ snapshot, caller }, claim, edits, delivery.excluded);
  const own = new Set([...delivered.map(({ path }) => path), ...(await changedPaths(location, edits.base, now.tree))]);
  const files = (await changedPaths(location, trees.tree, now.tree)).filter((file) => own.has(file));
  const moved = await movedUnder(submission, now, edits.onto ?? edits.head);
  const lacking = (list: Proposal[], other: Proposal[]) =>
    list.filter((proposal) => !other.some((candidate) => substanceOf(candidate) === substanceOf(proposal)));
  // Of a file's proposals, the last is the edit on disk.
  const drafts = (list: Proposal[]) =>
    list.filter(
      (proposal) => !moved.has(proposal.path) || proposal !== list.findLast(({ path }) => path === proposal.path),
    );
  const [before, after] = [drafts(delivery.sharedWrites), drafts(now.sharedWrites)];
  const proposals = [...lacking(before, after), ...lacking(after, before)].map(({ path }) => path);
  const changed = [...new Set([...files.filter((file) => !moved.has(file)), ...proposals])];
  const isAtTarget = edits.head === target.commit && (isOnUncommitted || target.uncommitted.length === 0);
  const placed = new Set(isAtTarget ? [...moved].filter((file) => !changed.includes(file)) : []);
  return { changed, present: { ...now, edits, placed } };
}

/** The files that commits have changed since the delivery, in which the task's own lines are still the same. */
async function movedUnder({ location, delivery }: Delivered, { lines }: Contents, head: string): Promise<Set<string>> {
  const delivered = new Map(delivery.ownLines?.map(({ path, sha256 }) => [path, sha256]));
  const same = new Set(lines.flatMap(({ path, sha256 }) => (delivered.get(path) === sha256 ? path : [])));
  const committed = same.size > 0 ? await changedPaths(location, delivery.head, head) : [];
  return new Set(committed.filter((file) => same.has(file)));
}

/** With no worktree to look at, the claim's branch may still show work that came later. */
async function laterCommits({ location, claim, delivery, trees }: Delivered): Promise<string[] | undefined> {
  if (claim.branch === undefined || claim.branch === claim.target) return undefined;
  const { commit } = await findBranch(location, claim.branch);
  if (commit === undefined || !(await isAncestor(location, delivery.head, commit))) return undefined;
  const committed = new Set(await changedPaths(location, delivery.head, commit));
  const later = (await changedPaths(location, trees.tree, commit)).filter(
    (file) => committed.has(file) && covers(claim.terms.exclusivePaths, file, location),
  );
  return later.length > 0 ? later : undefined;
}

const substanceOf = (proposal: Proposal) =>
  JSON.stringify([proposal.path, 'note' in proposal ? proposal.note : [proposal.content, proposal.executable]]);

/** Whether the worktree was switched away from a branch that still holds the delivered commit. */
async function hasLeftBranch({ location, delivery }: Delivered, head: string): Promise<boolean> {
  return !(await isAncestor(location, delivery.head, head)) && isOnAnyBranch(location, delivery.head);
}

/** The inputs that drifted before the delivery or after it. Acknowledging afterwards does not run the checks again. */
export async function staleInputs(snapshot: Snapshot, { claim, delivery }: Delivered): Promise<string[]> {
  const acknowledged = claim.records
    .slice(claim.records.findLastIndex(({ type }) => type === 'delivered'))
    .flatMap((record) => (record.type === 'acknowledged' ? record.paths : []));
  const drift = [...delivery.drift, ...(await readDrift(snapshot, claim))];
  return [...new Set([...drift.map(({ path }) => path), ...acknowledged])];
}
