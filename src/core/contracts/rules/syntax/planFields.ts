// A GSD plan is written by a model and read by a lenient tool, so much of it is not YAML. Only its lists are parsed.
import type { Span } from './tree';

const FILES_KEY = /^["']?files.?modified["']? *:/im;
const LIST_KEY = /^["']?(files.?(modified|created|deleted)|depends.?on)["']? *:/i;
const FENCE = /^(?:---|\.\.\.|```\w*)[ \t]*$/gm;
/** What a path may hold and YAML would take for its own: `[id]`, a backslash, and a mark at the start of an item. */
const MARKS = /(?<=\/)(?:\[\[[\w.-]+\]\]|\[[\w.-]+\])|\\(?!")|[`@*](?<=(?:^[ \t]*- +|[[,] *).)/gm;

/** The block that lists the plan's files: the front matter, a fenced block, or bare lines. */
export function planBlock(text: string): Span | undefined {
  const key = text.search(FILES_KEY);
  if (key < 0) return undefined;
  const fences = [...text.matchAll(FENCE)];
  const above = fences.findLast(({ index }) => index < key);
  return {
    start: above ? above.index + above[0].length : 0,
    end: fences.find(({ index }) => index > key)?.index ?? text.length,
  };
}

/** Blanks all but the lists, and masks the marks in them. Offsets hold, so each item can be read as it was typed. */
export function onlyPlanLists(text: string): string {
  let inList = false;
  return text
    .replace(/^.+$/gm, (line) => {
      if (/^[^\s#[\]*•-]/.test(line)) inList = LIST_KEY.test(line);
      return inList ? line : ' '.repeat(line.length);
    })
    .replace(MARKS, (mark) => '_'.repeat(mark.length));
}
