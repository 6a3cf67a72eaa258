import path from 'node:path';
import { readBytes } from '../../base/files/files';
import { fileAt } from '../../base/git/blobs';
import { isAncestor } from '../../base/git/history';
import { type MergedTree, mergeTrees } from '../../base/git/merges';
import { changedPaths, type NewFile, treeOf, withEntries, withFiles, withPathsFrom } from '../../base/git/trees';
import { combineContracts } from '../../core/contracts/rules/combine';
import { parseContracts } from '../../core/contracts/rules/parse';
import { termChanges } from '../../core/contracts/rules/terms';
import { treePath } from '../../core/packages/rules/format';
import { type Location, locationOf, type Snapshot } from '../../core/snapshot';
import { mergeFileIn } from '../proposals/merge';
import { finding, type Finding } from './rules/findings';
import { deliverAgain } from './rules/packageFindings';
import { readSharedWrites, type SharedWrite, sharedWriteFindings } from './sharedWrites';
import type { Submission } from './submission';

export interface MergeResult {
  /** The target with the package, its proposals and its contract. None while any of them clashes. */
  tree: string | undefined;
  /** The paths that the package answers for. The target may have renamed one, or have one already from a branch below. */
  written: string[];
  sharedWrites: SharedWrite[];
  /** The contract is not committed as the task has it, and its file is added to the result. */
  bringsContract: boolean;
  findings: Finding[];
}

export async function mergePackage(snapshot: Snapshot, submission: Submission): Promise<MergeResult> {
  const { location, claim, target } = submission;
  const [merged, sharedWrites] = await Promise.all([mergeArtifacts(submission), readSharedWrites(submission)]);
  const findings = [
    ...merged.conflicts.map((file) =>
      finding(
        'merge_conflict',
        file,
        `${file} does not merge with ${target.name}.`,
        `The owner commits the work, merges ${target.name}, settles the conflict and runs ${deliverAgain(claim.task)}.`,
      ),
    ),
    ...sharedWriteFindings(submission, sharedWrites),
  ];
  const contract = uncommittedContract(snapshot, submission);
  const files: NewFile[] = sharedWrites.filter(({ state }) => state !== 'regenerated');
  if (contract) files.push({ path: claim.contractFile, content: contract });
  const tree = findings.length === 0 ? await withFiles(location, merged.tree, files) : undefined;
  const isClean = merged.conflicts.length === 0;
  const landing = isClean ? await changedPaths(location, target.tree, merged.tree) : [];
  const own = isClean && claim.branch !== claim.target ? [] : submission.changes.map((change) => change.path);
  const written = [...new Set([...own, ...landing])];
  return { tree, written, sharedWrites, bringsContract: contract !== undefined, findings };
}

/**
 * Where the target already holds the commit that the files were delivered on, they are merged from there. Otherwise
 * a task that committed an early version on the target would conflict with itself.
 */
async function mergeArtifacts(submission: Submission): Promise<MergedTree> {
  const { location, claim, delivery, trees, changes, target, present, ownership } = submission;
  const { head } = delivery;
  const isLater = head !== delivery.base && target.commit && (await isAncestor(location, head, target.commit));
  const later = isLater ? await treeOf(location, head) : undefined;
  const base = later ?? trees.base;
  const work = later === undefined ? trees.tree : await withEntries(location, later, changes);
  const merged = await mergeTrees(location, base, target.tree, work);

  const isPlaced = (file: string) => present?.placed.has(file) === true && !ownership.isShared(file);
  const isOpen = (file: string) => !isPlaced(file) && ownership.isOpenTo(claim.task, file);
  const { tree, conflicts } = await mendNeighbours(location, merged, [base, target.tree, work], isOpen);
  return {
    tree: present?.placed.size ? await withPathsFrom(location, tree, present.tree, isPlaced) : tree,
    conflicts: conflicts.filter((file) => !isPlaced(file)),
  };
}

/** Git takes neighbouring lines for a conflict, which in prose and in a manifest they are not. */
export async function mendNeighbours(
  location: Location,
  { tree, conflicts }: MergedTree,
  [base, ours, theirs]: [string, string, string],
  mayMend: (file: string) => boolean = () => true,
): Promise<MergedTree> {
  const mended: NewFile[] = [];
  for (const file of conflicts.filter(mayMend)) {
    const { content, clean } = await mergeFileIn(location, file, [base, ours, theirs]);
    // A file that either side has moved or deleted stays a conflict.
    const isInBoth = (await fileAt(location, ours, file)) && (await fileAt(location, theirs, file));
    if (clean && isInBoth) mended.push({ path: file, content });
  }
  return {
    tree: await withFiles(location, tree, mended),
    conflicts: conflicts.filter((file) => !mended.some(({ path }) => path === file)),
  };
}

/** The contract's file, where the package was delivered under terms that neither it nor the target holds. */
function uncommittedContract(snapshot: Snapshot, submission: Submission): Buffer | undefined {
  const { claim, delivery, contract, changes, rules, target, ownership } = submission;
  const file = claim.contractFile;
  if (!treePath.safeParse(file).success || !ownership.isContractFile(file)) return undefined;
  if (changes.some((change) => change.path === file)) return undefined;
  if (contract && termChanges(contract, delivery.terms).length === 0) return undefined;
  // Only the copy in the target's own checkout is known to be newer than the target's.
  const places = rules.files.has(file)
    ? [target.checkout]
    : [locationOf(snapshot, claim), target.checkout, snapshot.location];
  return places
    .map((place) => place && readBytes(path.join(place.root, file)))
    .find((content) => {
      const found = content ? parseContracts(file, content, snapshot.location).contracts : [];
      return combineContracts(found, rules.integration).contracts.some(
        ({ terms }) => terms.id === claim.task && termChanges(terms, delivery.terms).length === 0,
      );
    });
}
