import { diffArrays } from 'diff';
import { count, some } from '../../../base/text/text';
import { type Finding, finding } from './findings';
import { deliverAgain } from './packageFindings';

/** A file where the task started, on the target now, and once the package has landed. An absent one is empty. */
export interface FileVersions {
  path: string;
  start: string;
  target: string;
  result: string;
}

/** A diff that takes longer is of a file that was written anew. */
const MOST_EDITS = 2000;

/**
 * The lines that the target gained after the task started, and that landing would take out again with nothing new in
 * their place. A stale copy does that, and so does a merge that kept one side. A line that the task rewrote, or that
 * stands `elsewhere` in what it wrote, was seen.
 */
export function unseenLines({ start, target, result }: FileVersions, elsewhere: ReadonlySet<string>): string[] {
  const [before, after] = [linesOf(target), linesOf(result)];
  const [old, present, kept] = [new Set(linesOf(start)), new Set(before), new Set(after)];
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [];
  const removals =
    parts.length === 0
      ? [{ removed: before, added: after }]
      : parts.flatMap(({ removed, value }, index) => {
          const next = parts[index + 1];
          return removed ? { removed: value, added: next?.added ? next.value : [] } : [];
        });
  return removals
    .filter(({ added }) => added.every((line) => old.has(line) || present.has(line)))
    .flatMap(({ removed }) => removed.filter((line) => !old.has(line) && !kept.has(line) && !elsewhere.has(line)));
}

/** Indentation, line ends and empty lines are nobody's work. */
export const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

export function unseenFinding(task: string, target: string, file: FileVersions, lines: readonly string[]): Finding {
  const quoted = lines.map((line) => `"${line.length > 80 ? `${line.slice(0, 80)}…` : line}"`);
  const what = file.target.includes('\0') ? 'the content' : count(lines.length, 'line');
  return finding(
    'removes_unseen_lines',
    file.path,
    `It would remove ${what} that ${target} gained in ${file.path} after the task started${file.target.includes('\0') ? '' : `: ${some(quoted)}`}.`,
    `The owner puts that back from ${target} and runs ${deliverAgain(task)}. Overrule this if it is meant to go.`,
  );
}
