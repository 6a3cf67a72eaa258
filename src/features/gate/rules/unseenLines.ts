import { diffArrays } from 'diff';
import { count, operands, option, some } from '../../../base/text/text';
import { type Finding, finding } from './findings';
import { deliverAgain } from './packageFindings';

/** A file where the task started, on the target now, and once the package has landed. An absent one is empty. */
export interface FileVersions {
  start: string;
  target: string;
  result: string;
  /** As the task's own commits have it. What one of them holds, the task has seen. */
  committed: readonly string[];
}

/** What the target changed after the task started, and landing would change back. */
export interface Undone {
  removed: string[];
  returning: string[];
}

/** A diff that takes longer is of a file that was written anew. */
const MOST_EDITS = 2000;

/**
 * Finds the places where the package puts the old text back, with nothing new beside it. A stale copy does that, and so
 * does a merge that kept one side. A line that the task rewrote, or that stands `elsewhere` in what it wrote, was seen.
 */
export function unseenLines(
  { start, target, result, committed }: FileVersions,
  elsewhere: ReadonlySet<string>,
): Undone {
  const [before, after] = [linesOf(target), linesOf(result)];
  const [old, present, kept] = [new Set(linesOf(start)), new Set(before), new Set(after)];
  const seen = committed.map((text) => new Set(linesOf(text)));
  const hunks = hunksOf(before, after).filter(({ added }) => added.every((line) => old.has(line) || present.has(line)));
  return {
    removed: hunks
      .flatMap(({ removed }) => removed)
      .filter((line) => ![old, kept, elsewhere, ...seen].some((lines) => lines.has(line))),
    returning: hunks
      .flatMap(({ added }) => added)
      .filter((line) => !present.has(line) && seen.every((lines) => lines.has(line))),
  };
}

function hunksOf(before: string[], after: string[]): { removed: string[]; added: string[] }[] {
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!parts) return [{ removed: before, added: after }];
  return parts.flatMap(({ removed, added, value }, index) => {
    const next = parts[index + 1];
    if (removed) return { removed: value, added: next?.added ? next.value : [] };
    return added && !parts[index - 1]?.removed ? { removed: [], added: value } : [];
  });
}

/** Indentation, line ends and empty lines are nobody's work. */
export const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

export interface UndoneFile extends Undone {
  path: string;
  isProposed: boolean;
}

export function unseenFinding(task: string, target: string, file: UndoneFile): Finding {
  const { path, removed, returning } = file;
  const quoted = (lines: string[]) =>
    some(lines.map((line) => `"${line.length > 80 ? `${line.slice(0, 80)}…` : line}"`));
  const message = [...removed, ...returning].some((line) => line.includes('\0'))
    ? `It would undo what ${target} changed in ${path} after the task started.`
    : removed.length > 0
      ? `It would remove ${count(removed.length, 'line')} that ${target} gained in ${path}, and that the task never saw: ${quoted(removed)}.`
      : `It would bring back ${count(returning.length, 'line')} that ${target} dropped from ${path} after the task started: ${quoted(returning)}.`;
  const withdraw = `remit propose ${operands([path], `--withdraw ${option('--task', task)}`)}`;
  const remedy = file.isProposed
    ? `runs "${withdraw}", makes the change again on the file as ${target} has it`
    : `makes that part as ${target} has it`;
  return finding(
    'removes_unseen_lines',
    path,
    message,
    `The owner ${remedy} and runs ${deliverAgain(task)}. Overrule this if the change is meant.`,
  );
}
