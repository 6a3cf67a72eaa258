// A task's part of the files outside its paths, in a tree that it shares.
import { sha256 } from '../../base/files/hashes';
import type { Location } from '../../base/git/location';
import type { TreeEntry } from '../../base/git/trees';
import type { Claim } from '../../core/ledger/rules/claim';
import { journalAt, knownFiles } from './forTasks';
import { rewriteFiles } from './rewrite';
import { undo } from './rules/changes';
import { linesOfTask, substanceOfLines, writersBelow } from './rules/taskLines';
import { type Stroke, strokesOf, withChanges } from './rules/weave';
import type { FileWork } from './work';

export interface TaskLines {
  path: string;
  /** HEAD's file with the task's lines alone. Undefined where the file on disk is just that. */
  entry?: TreeEntry;
  /** Of those lines, wherever they stand. */
  sha256: string;
  /** The writers of uncommitted lines that it has changed. */
  buildsOn: Pick<Stroke, 'session' | 'work'>[];
  /** It lacks lines that one of the task's commands has likely written. */
  isUnsure: boolean;
}

interface TaskFiles {
  location: Location;
  head: string;
  /** The files that the owner has said to be the task's. */
  declared: ReadonlySet<string>;
}

export async function readTaskLines(claim: Claim, tree: TaskFiles, paths: readonly string[]): Promise<TaskLines[]> {
  const found: TaskLines[] = [];
  for (const { path, weave, form } of await knownFiles(journalAt(tree.location), paths, tree.head)) {
    const isOwn = linesOfTask(weave, claim, tree.declared.has(path));
    const others = weave.flatMap(strokesOf).filter((stroke) => !isOwn(stroke));
    found.push({
      path,
      entry: others.length > 0 ? await form.toEntry(withChanges(weave, isOwn), tree.head) : undefined,
      sha256: sha256(JSON.stringify(substanceOfLines(weave, isOwn))),
      buildsOn: writersBelow(weave, isOwn),
      isUnsure: others.some(({ work }) => work === claim.work),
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
