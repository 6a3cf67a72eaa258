import type { Location } from './location';
import { mergeHeads } from './operations';
import { gitFields, runGit } from './run';

/**
 * The paths that the next commit itself changes, with both names of a rename. `indexFile` is the index that git hands
 * a hook, which `commit -a` and `commit PATH` make for the occasion.
 */
export async function stagedPaths(location: Location, indexFile: string | undefined): Promise<string[]> {
  const differingFrom = (...tree: string[]) =>
    gitFields(
      location,
      ['diff', '--cached', '--name-only', '--no-renames', '--ignore-submodules=none', '-z', ...tree, '--'],
      {
        env: { GIT_INDEX_FILE: indexFile },
      },
    );
  const merged = mergeHeads(location);
  if (merged.length === 0) return differingFrom();

  const automatic =
    merged.length === 1 ? await runGit(location, ['merge-tree', '--write-tree', 'HEAD', ...merged]) : undefined;
  const tree = /^[0-9a-f]{40,}/.exec(automatic?.stdout.toString() ?? '')?.[0];
  if (tree) return differingFrom(tree);

  // Git cannot redo an octopus or a merge of unrelated histories here. Its own changes are those that no parent has.
  const [ours = [], ...theirs] = await Promise.all(['HEAD', ...merged].map((parent) => differingFrom(parent)));
  const sets = theirs.map((paths) => new Set(paths));
  return ours.filter((file) => sets.every((set) => set.has(file)));
}
