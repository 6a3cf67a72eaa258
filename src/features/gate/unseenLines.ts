import { readBlobs } from '../../base/git/blobs';
import { commitsSince, isAncestor, mergeBase } from '../../base/git/history';
import { diffTrees, MODES } from '../../base/git/trees';
import { recordsOf } from '../../core/ledger/rules/claim';
import type { MergeResult } from './merge';
import type { Finding } from './rules/findings';
import { linesOf, type Undone, unseenFinding, unseenLines } from './rules/unseenLines';
import type { Submission } from './submission';

const MOST_COMMITS = 50;

/** The last guard against a package that undoes the target's work, whatever state of git led to it. */
export async function unseenFindings(submission: Submission, { tree, sharedWrites }: MergeResult): Promise<Finding[]> {
  const { location, claim, delivery, target } = submission;
  if (tree === undefined || target.commit === undefined) return [];
  const proposed = new Map(sharedWrites.map(({ path, state }) => [path, state === 'merged']));
  // In the target's own checkout the task may have committed lines itself, and takes them out as it pleases.
  const wasCarriedThere = claim.origin !== undefined && recordsOf(claim, 'handoff_accepted').length > 0;
  const worksOnTarget =
    claim.branch === claim.target && !wasCarriedThere && (await isAncestor(location, delivery.head, target.commit));
  const isJudged = (path: string) => path !== claim.contractFile && (proposed.get(path) ?? !worksOnTarget);
  const undone = await undoneFiles(submission, target.commit, tree, isJudged);

  for (const { path, ...proposal } of delivery.sharedWrites) {
    const unseen = 'unseen' in proposal && proposed.get(path) ? proposal.unseen : undefined;
    if (unseen) undone.set(path, { removed: unseen, returning: [] });
  }
  return [...undone]
    .filter(([, { removed, returning }]) => removed.length + returning.length > 0)
    .map(([path, lines]) => unseenFinding(claim.task, target.name, { path, ...lines, isProposed: proposed.has(path) }));
}

async function undoneFiles(
  { location, claim, delivery, target }: Submission,
  tip: string,
  result: string,
  isJudged: (path: string) => boolean,
): Promise<Map<string, Undone>> {
  const undone = new Map<string, Undone>();
  const start = await mergeBase(location, claim.origin ?? claim.base, delivery.head);
  if (start === undefined) return undone;
  const [sinceStart, landing] = await Promise.all([
    diffTrees(location, target.tree, start),
    diffTrees(location, target.tree, result),
  ]);
  const atStart = new Map(sinceStart.map(({ path, oid }) => [path, oid]));
  const suspects = landing.filter(({ path }) => atStart.has(path) && isJudged(path));
  if (suspects.length === 0) return undone;

  const read = async (names: string[]) => (await readBlobs(location, names)).map((blob) => blob?.toString() ?? '');
  const commits = (await commitsSince(location, tip, delivery.head)).slice(0, MOST_COMMITS);
  const added = await read(landing.filter(({ change }) => change === 'added').map(({ oid }) => oid));
  const moved = new Set(added.flatMap(linesOf));
  for (const { path, mode, oid } of suspects) {
    if (mode === MODES.submodule) {
      if (oid === atStart.get(path)) undone.set(path, { removed: [], returning: [`Subproject commit ${oid}`] });
      continue;
    }
    const names = [start, target.tree, result, ...commits].map((revision) => `${revision}:${path}`);
    const [first = '', now = '', after = '', ...committed] = await read(names);
    undone.set(path, unseenLines({ start: first, target: now, result: after, committed }, moved));
  }
  return undone;
}
