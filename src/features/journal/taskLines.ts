// A task's part of the files outside its paths, in a tree that it shares.
import { sha256 } from '../../base/files/hashes';
import type { Location } from '../../base/git/location';
import { entriesAt, type TreeEntry } from '../../base/git/trees';
import type { Claim } from '../../core/ledger/rules/claim';
import { journalAt, knownFiles } from './forTasks';
import { rewriteFiles } from './rewrite';
import { undo } from './rules/changes';
import {
  linesOfTask,
  substanceOfLines,
  withoutOvertaken,
  withStepsBelow,
  writersAround,
  type WritersAround,
} from './rules/taskLines';
import { strokesOf, withChanges } from './rules/weave';
import { weavesOn } from './staged';
import type { FileWork } from './work';

export interface TaskLines extends WritersAround {
  path: string;
  /** HEAD's file with the task's lines alone. Undefined where the file on disk is just that. */
  entry?: TreeEntry;
  /** Of those lines, wherever they stand. */
  sha256: string;
}

interface TaskFiles {
  location: Location;
  head: string;
  /** The files that the owner has said to be the task's. */
  declared: ReadonlySet<string>;
  /** HEAD with the integrations that wait uncommitted, where the lines are wanted on top of those. */
  onto?: string;
}

export async function readTaskLines(claim: Claim, tree: TaskFiles, paths: readonly string[]): Promise<TaskLines[]> {
  const found: TaskLines[] = [];
  const { location, head, onto } = tree;
  const known = await knownFiles(journalAt(location), paths, head);
  const files = onto === undefined ? known : await weavesOn(location, known, await entriesAt(location, onto, paths));
  for (const { path, form, ...file } of files) {
    const weave = withoutOvertaken(file.weave);
    const isOwn = linesOfTask(weave, claim, tree.declared.has(path));
    const isMixed = !weave.flatMap(strokesOf).every(isOwn);
    found.push({
      path,
      entry: isMixed ? await form.toEntry(withChanges(weave, withStepsBelow(weave, isOwn)), head) : undefined,
      sha256: sha256(JSON.stringify(substanceOfLines(weave, isOwn))),
      ...writersAround(weave, isOwn),
    });
  }
  return found;
}

/** Takes the task's lines off the disk, and leaves everyone else's. */
export async function takeOutTaskLines(claim: Claim, tree: TaskFiles, paths: readonly string[]): Promise<void> {
  const journal = journalAt(tree.location);
  if (!journal || paths.length === 0) return;
  const plan = ({ path, weave, at }: FileWork) => ({
    weave: undo(weave, linesOfTask(weave, claim, tree.declared.has(path)), at + 1),
    call: {},
  });
  await rewriteFiles(journal, await knownFiles(journal, paths, tree.head), plan, 'remit integrate');
}
