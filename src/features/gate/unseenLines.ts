import { readBlobs } from '../../base/git/blobs';
import { isAncestor, mergeBase } from '../../base/git/history';
import { changedPaths, diffTrees } from '../../base/git/trees';
import type { MergeResult } from './merge';
import type { Finding } from './rules/findings';
import { linesOf, unseenFinding, unseenLines } from './rules/unseenLines';
import type { Submission } from './submission';

/** The last guard against a package that undoes the target's work, whatever state of git led to it. */
export async function unseenFindings(submission: Submission, { tree, sharedWrites }: MergeResult): Promise<Finding[]> {
  const { location, claim, delivery, target } = submission;
  if (tree === undefined || target.commit === undefined) return [];
  const start = await mergeBase(location, claim.base, delivery.head);
  if (start === undefined) return [];
  const [gained, landing] = await Promise.all([
    changedPaths(location, start, target.tree),
    diffTrees(location, target.tree, tree),
  ]);

  // In the target's own checkout the task may have committed lines itself, and takes them out as it pleases.
  const worksOnTarget = claim.branch === claim.target && (await isAncestor(location, delivery.head, target.commit));
  const states = new Map(sharedWrites.map(({ path, state }) => [path, state]));
  const landingPaths = new Set(landing.map(({ path }) => path));
  const suspects = gained.filter(
    (path) =>
      landingPaths.has(path) &&
      path !== claim.contractFile &&
      (states.has(path) ? states.get(path) === 'merged' : !worksOnTarget),
  );
  if (suspects.length === 0) return [];

  const read = async (names: string[]) => (await readBlobs(location, names)).map((blob) => blob?.toString() ?? '');
  const [starts = [], targets = [], results = []] = await Promise.all(
    [start, target.tree, tree].map((revision) => read(suspects.map((path) => `${revision}:${path}`))),
  );
  const newFiles = await read(landing.filter(({ change }) => change === 'added').map(({ oid }) => oid));
  const moved = new Set(newFiles.flatMap(linesOf));
  return suspects.flatMap((path, index) => {
    const file = { path, start: starts[index] ?? '', target: targets[index] ?? '', result: results[index] ?? '' };
    const lines = unseenLines(file, moved);
    return lines.length > 0 ? unseenFinding(claim.task, target.name, file, lines) : [];
  });
}
