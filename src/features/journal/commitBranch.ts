// Commits a session's lines to a branch that is checked out nowhere.
import { RemitError } from '../../base/errors';
import { deleteBranch, isBranchName, isMarked, markBranch, moveRef, refOf } from '../../base/git/branches';
import { checkoutsOf } from '../../base/git/checkouts';
import { commitOnBranch, type MadeCommit } from '../../base/git/commit';
import { mergeBase, resolveCommit } from '../../base/git/history';
import type { Location } from '../../base/git/location';
import { absent, changedPaths, emptyTree, entriesAt, isSameEntry, type TreeEntry } from '../../base/git/trees';
import { oneLine } from '../../base/text/text';
import { type CommitPlan, noteCommit, onTopOf } from './commitPlan';
import { entriesOf, type Entry } from './rules/entries';
import { bySessions, inHead, type Weave } from './rules/weave';
import { weavesOn } from './staged';
import { type FileWork, isIn, readWork } from './work';

export async function onBranch(plan: CommitPlan, branch: string): Promise<MadeCommit | undefined> {
  const { location } = plan.all.journal;
  const tip = await requireOwnBranch(location, branch, plan.request.parent);
  const parent = tip ?? plan.request.parent;
  const present = await entriesAt(
    location,
    parent,
    plan.files.map(({ path }) => path),
  );
  const entries = await onTopOf(plan, plan.files, present);
  if (tip !== undefined) {
    requireAsLeft(plan, branch, present);
    await requireSameStart(plan, branch, tip);
  }
  if (entries.every((entry) => isSameEntry(entry, present.get(entry.path))))
    throw new RemitError('refused', 'nothing_to_commit', oneLine(`${branch} has these lines already.`));
  if (tip === undefined && !(await moveRef(location, { ref: refOf(branch), to: parent }, 'remit: commit a session')))
    return undefined;
  let made: MadeCommit | undefined;
  try {
    await markBranch(location, branch);
    made = await commitOnBranch(location, branch, { ...plan.request, parent, entries });
  } finally {
    if (!made && tip === undefined) await deleteBranch(location, branch);
  }
  if (made) noteCommit(plan, [...entries, ...made.byHooks], branch);
  return made;
}

/** The files in which the sessions have no lines left, since they took back those that the branch has. */
export async function withdrawnFrom(plan: CommitPlan, branch: string, within?: readonly string[]): Promise<FileWork[]> {
  const { journal } = plan.all;
  const { location } = journal;
  const head = plan.request.parent;
  const tip = await requireOwnBranch(location, branch, head);
  const fork = tip && (await mergeBase(location, tip, head));
  if (!tip || !fork) return [];
  const own = new Set(plan.files.map(({ path }) => path));
  const paths = (await changedPaths(location, fork, tip)).filter(isIn(within)).filter((path) => !own.has(path));
  const files = (await readWork(journal, paths, { head })).files.filter(({ path, entries }) =>
    lastCommitTo(branch, entries)?.sessions.some((id) => plan.idsIn(path).includes(id)),
  );
  const present = await entriesAt(location, tip, paths);
  const entries = await onTopOf(plan, files, present);
  return files.filter(({ path }, index) => !isSameEntry(entries[index], present.get(path)));
}

const lastCommitTo = (branch: string, entries: readonly Entry[]) =>
  entriesOf(entries, 'commit').findLast((entry) => entry.branch === branch);

/** Lines that a reviewer has changed on the branch would come back beside the new ones. */
function requireAsLeft({ files, request }: CommitPlan, branch: string, present: ReadonlyMap<string, TreeEntry>): void {
  for (const { path, entries } of files) {
    const left = lastCommitTo(branch, entries);
    if (!left || left.blob === (present.get(path) ?? absent(path, request.parent)).oid) continue;
    const message = `Somebody has changed ${path} on ${branch}, and this commit could take that back. Name a new branch.`;
    throw new RemitError('refused', 'branch_changed', oneLine(message));
  }
}

/** A change to a line that HEAD gained after the branch left it has no place on that branch. */
async function requireSameStart(plan: CommitPlan, branch: string, tip: string): Promise<void> {
  const { location } = plan.all.journal;
  const fork = (await mergeBase(location, tip, plan.request.parent)) ?? (await emptyTree(location));
  const start = await entriesAt(
    location,
    fork,
    plan.files.map(({ path }) => path),
  );
  const rebased = await weavesOn(location, plan.files, start);
  for (const [index, file] of plan.files.entries()) {
    const isChosen = bySessions(plan.idsIn(file.path));
    const removals = (weave: Weave) =>
      weave.filter((line) => line.inHead && line.removed && isChosen(line.removed)).length;
    const isNewer = !start.has(file.path) && inHead(file.weave).length > 0;
    if (!isNewer && removals(rebased[index]?.weave ?? []) >= removals(file.weave)) continue;
    throw new RemitError(
      'refused',
      'branch_behind',
      oneLine(`The work in ${file.path} changes lines that ${branch} does not have yet. Name a new branch.`),
    );
  }
}

/** Gives the branch's tip, if it is there. */
export async function requireOwnBranch(location: Location, branch: string, head: string): Promise<string | undefined> {
  const refuse = (code: string, message: string) => new RemitError('input', code, oneLine(message));
  if (!(await isBranchName(location, branch)))
    throw refuse('bad_branch', `Git takes no branch named ${branch}. Choose another name.`);
  if (!(await resolveCommit(location, head)))
    throw refuse('no_commit', 'A branch needs a commit to start from. Commit without --branch first.');
  const tip = await resolveCommit(location, refOf(branch));
  const isCheckedOut = (await checkoutsOf(location)).some((checkout) => checkout.branch === branch);
  if (tip === undefined || (isMarked(location, branch) && !isCheckedOut)) return tip;
  const cause = isCheckedOut ? 'is checked out' : 'was not made by "remit commit --branch"';
  throw refuse('branch_in_use', `${branch} ${cause}. Name a new branch.`);
}
