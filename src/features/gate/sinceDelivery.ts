// What has changed since a package was delivered.
import { findBranch, isOnAnyBranch } from '../../base/git/branches';
import { isAncestor } from '../../base/git/history';
import { changedPaths } from '../../base/git/trees';
import { covers } from '../../base/paths/match';
import type { Proposal } from '../../core/packages/rules/format';
import { locationOf, readSnapshot, type Snapshot } from '../../core/snapshot';
import { splitEdits, treeOfEdits } from '../delivery/deliver';
import { readDrift } from '../drift/drift';
import { readEdits } from '../edits/edits';
import type { Submission } from './submission';

/** The task's files and proposals that differ from the package. Undefined when no worktree here holds its work. */
export async function changedAfterDelivery(asker: Snapshot, submission: Submission): Promise<string[] | undefined> {
  const { claim, delivery, trees, changes: delivered } = submission;
  const location = locationOf(asker, claim);
  if (!location) return laterCommits(submission);
  const snapshot = location.root === asker.location.root ? asker : await readSnapshot(location);
  const context = { snapshot, caller: { claim, task: claim.task, integrator: false } };
  const edits = await readEdits(snapshot, claim);
  if (edits.own.length === 0 && (await hasLeftBranch(submission, edits.head))) return laterCommits(submission);

  const { changes, sharedWrites: proposals } = await splitEdits(context, claim, edits, delivery.excluded);
  const { tree: now } = await treeOfEdits(snapshot, claim, edits, changes);
  const own = new Set([...delivered.map(({ path }) => path), ...(await changedPaths(location, edits.base, now))]);
  const files = (await changedPaths(location, trees.tree, now)).filter((file) => own.has(file));

  const lacking = (list: Proposal[], other: Proposal[]) =>
    list.filter((proposal) => !other.some((candidate) => substanceOf(candidate) === substanceOf(proposal)));
  const changedProposals = [...lacking(proposals, delivery.sharedWrites), ...lacking(delivery.sharedWrites, proposals)];
  return [...new Set([...files, ...changedProposals.map(({ path }) => path)])];
}

/** With no worktree to look at, the claim's branch may still show work that came later. */
async function laterCommits({ location, claim, delivery, trees }: Submission): Promise<string[] | undefined> {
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
async function hasLeftBranch({ location, delivery }: Submission, head: string): Promise<boolean> {
  return !(await isAncestor(location, delivery.head, head)) && isOnAnyBranch(location, delivery.head);
}

/** The inputs that drifted before the delivery or after it. Acknowledging afterwards does not run the checks again. */
export async function staleInputs(snapshot: Snapshot, { claim, delivery }: Submission): Promise<string[]> {
  const acknowledged = claim.records
    .slice(claim.records.findLastIndex(({ type }) => type === 'delivered'))
    .flatMap((record) => (record.type === 'acknowledged' ? record.paths : []));
  const drift = [...delivery.drift, ...(await readDrift(snapshot, claim))];
  return [...new Set([...drift.map(({ path }) => path), ...acknowledged])];
}
