import { treeWith } from '../../base/git/status';
import { withEntries } from '../../base/git/trees';
import type { Change } from '../../base/paths/change';
import type { Claim } from '../../core/ledger/rules/claim';
import type { Snapshot } from '../../core/snapshot';
import { readTaskLines, type TaskLines } from '../journal/taskLines';
import type { ClaimEdits } from './edits';

export interface OwnTree {
  /** The base with the task's changes. */
  tree: string;
  /** What the journal knows of its files outside its paths. */
  lines: TaskLines[];
}

/** In a shared tree, a file outside the task's paths comes with its sessions' lines alone. */
export async function treeOfEdits(
  { ownership }: Snapshot,
  claim: Claim,
  edits: ClaimEdits,
  changes: readonly Change[],
): Promise<OwnTree> {
  const { location, base, head, inTaskWorktree } = edits;
  const outside = changes.flatMap(({ path, dirty }) =>
    dirty && ownership.holderOf(path).task !== claim.task ? path : [],
  );
  const [whole, lines] = await Promise.all([
    treeWith(location, base, head, changes),
    readTaskLines(claim, edits, inTaskWorktree && !claim.hasNeighbours ? [] : outside),
  ]);
  const entries = lines.flatMap(({ entry }) => entry ?? []);
  return { tree: entries.length > 0 ? await withEntries(location, whole, entries) : whole, lines };
}
