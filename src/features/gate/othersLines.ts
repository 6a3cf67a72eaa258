// Under the flexible policy, landing leaves others' uncommitted lines in the files that it writes.
import type { CheckoutState } from '../../base/git/checkout';
import { changedPaths, type NewFile, withFiles, withPathsFrom } from '../../base/git/trees';
import { mergeFileIn } from '../proposals/merge';
import type { Submission } from './submission';

export interface KeptLines {
  /** What the checkout's files become. */
  files: string;
  /** The dirty files that are settled in it, and those of them that stay as they are. */
  settled: ReadonlySet<string>;
  untouched: ReadonlySet<string>;
}

export async function keepOthersLines(submission: Submission, state: CheckoutState, after: string): Promise<KeptLines> {
  const { location, claim, target, ownership, regenerated, present, changed = [] } = submission;
  const open = state.dirty.filter((file) => ownership.isOpenTo(claim.task, file));
  const [settled, untouched] = [new Set<string>(), new Set<string>()];
  if (open.length === 0) return { files: after, settled, untouched };

  // What is on disk already of what lands. Lines that the task wrote after its delivery count as another's.
  const edited = new Set(present?.edits.own.map(({ path }) => path));
  const isOwn = (file: string) => edited.has(file) && ![...changed, ...(present?.excluded ?? [])].includes(file);
  const worksHere = present?.edits.location.root === state.root;
  const base = worksHere ? await withPathsFrom(location, target.tree, present.view, isOwn) : target.tree;
  const [arriving, others] = await Promise.all([
    changedPaths(location, base, after),
    changedPaths(location, base, state.disk),
  ]);
  const merged: NewFile[] = [];
  for (const file of open) {
    if (!arriving.includes(file)) untouched.add(file);
    else if (others.includes(file)) {
      const { content, clean } = await mergeFileIn(location, file, [base, state.disk, after]);
      if (clean) merged.push({ path: file, content });
      // The next landing that needs it rebuilds it in any case.
      else if (regenerated.some((artifact) => ownership.covers([artifact.path], file))) untouched.add(file);
      else continue;
    }
    settled.add(file);
  }
  return { files: await withFiles(location, after, merged), settled, untouched };
}
