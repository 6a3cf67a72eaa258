// Commits that hold what was uncommitted in a worktree, and outlast it.
import { commitTree, resolveCommit } from './history';
import type { Location } from './location';
import { git } from './run';
import { treeWith, type WorktreeStatus } from './status';
import { remitRefs } from './traces';

export const REMOVED_REFS = 'refs/remit/removed';

/** Gives the commit, or nothing for a clean worktree. Those older than `keptMs` go. */
export async function keepUncommitted(
  location: Location,
  { head, dirty }: WorktreeStatus,
  keptMs: number,
): Promise<string | undefined> {
  if (dirty.length === 0) return undefined;
  const commit = await commitTree(
    location,
    await treeWith(location, head, head, dirty),
    await resolveCommit(location, head),
    'Uncommitted work of a removed worktree',
  );
  const refs = await remitRefs(location, REMOVED_REFS);
  const old = refs.filter((ref) => Date.now() - Number.parseInt(ref.slice(REMOVED_REFS.length + 1)) > keptMs);
  const input = [
    `update ${REMOVED_REFS}/${Date.now()}-${commit.slice(0, 10)} ${commit}`,
    ...old.map((ref) => `delete ${ref}`),
  ];
  await git(location, ['update-ref', '--stdin'], { input: `${input.join('\n')}\n` });
  return commit;
}
