import { decode, type Decoded } from '../../../../base/text/encoding';
import { LIMITS } from '../limits';
import { planId } from '../plans';
import type { Problem } from '../types';
import { parseJson } from './json';
import { onlyPlanLists, planBlock } from './planFields';
import { error, lineAt, type Parsed, type PlacedProblem, type Span, warning } from './tree';
import { parseYaml } from './yaml';

export interface Source extends Decoded, Parsed {
  file: string;
  format: 'yaml' | 'json';
  /** Only the front matter was read. */
  markdown: boolean;
  /** Set for a GSD plan, of which only the lists were read: its id. */
  plan?: string;
}

const START = { start: 0, end: 0 };
const CONFLICT = /^<{7}(?: .*)?$(?:[^]*?^>{7}(?: .*)?$|[^]*)|^(?:={7}|>{7}(?: .*)?)$/gm;

/** Reads a YAML, JSON or Markdown file, however it was saved, into values that know where they stand. */
export function readSource(file: string, content: Uint8Array | string): Source {
  const decoded = decode(content.slice(0, LIMITS.fileBytes + 4));
  const markdown = /\.(md|markdown)$/i.test(file);
  const format = /\.jsonc?$/i.test(file) ? 'json' : 'yaml';
  // Each replacement here keeps the length, so that offsets hold for the text as it was saved.
  let text = decoded.text.replace(/\r(?!\n)/g, '\n');
  // A plan that was given a contract's own keys is read by those.
  const plan = /^exclusive.?paths *:/im.test(text) ? undefined : planId(file);
  const body = markdown
    ? ((plan === undefined ? undefined : planBlock(text)) ?? frontMatter(text))
    : { start: 0, end: text.length };
  const source: Source = { ...decoded, file, format, markdown, plan, documents: [], faults: [] };
  const refuse = (span: Span, code: string, message: string) => ({ ...source, faults: [error(span, code, message)] });
  if (!body) return { ...source, faults: strayContract(file, text) };
  if (content.length > LIMITS.fileBytes) {
    return refuse(START, 'file_too_large', 'This file is larger than 1 MiB, the most that Remit reads. Split it.');
  }
  if (body.end < 0) {
    if (!/^(kind|id|owner|exclusive.?paths) *:/im.test(text)) return source;
    return refuse(lineAt(text, body.start - 1), 'syntax', 'The front matter never ends. Put a line of "---" after it.');
  }
  if (text.includes('\0')) {
    const span = { start: text.indexOf('\0'), end: text.indexOf('\0') + 1 };
    return refuse(span, 'not_text', 'This file is binary, or mixes two encodings. Save it again as UTF-8 text.');
  }

  const faults: PlacedProblem[] = [];
  if (text.trim() === '') faults.push(warning(START, 'empty_file', 'This file is empty. Fill it in, or delete it.'));
  if (decoded.encoding === 'windows-1252') {
    const start = Math.max(0, text.search(/\P{ASCII}/u));
    const message = 'This file is not UTF-8, so it was read as Windows-1252. Save it as UTF-8.';
    faults.push(warning({ start, end: start + 1 }, 'not_utf8', message));
  }
  text = (blank(text.slice(0, body.start)) + text.slice(body.start, body.end))
    .replace(CONFLICT, (conflict, start: number) => {
      const message = 'This is a merge conflict. Keep one side, and delete the <<<<<<<, ======= and >>>>>>> lines.';
      faults.push(error({ start, end: start + 7 }, 'merge_conflict', message));
      return blank(conflict);
    })
    // Text pasted from a chat or a web page has a code fence around it, or no-break spaces for plain ones.
    .replace(/^```\w* *$/gm, blank)
    .replace(/^[ \u00a0\u2007\u202f\u3000]+|(?<=[:,-])[\u00a0\u2007\u202f\u3000]+/gm, blank);
  const parsed = format === 'json' ? parseJson(text) : parseYaml(plan === undefined ? text : onlyPlanLists(text));
  return { ...source, documents: parsed.documents, faults: [...faults, ...parsed.faults] };
}

/** Gives the line and column of offsets, both counted from 1. */
export function locator(text: string): (offset: number) => { line: number; column: number } {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return (offset) => {
    let low = 0;
    for (let high = starts.length - 1; low < high;) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}

/** Places faults by line and column, in the order of the file. Errors are the last to go when there are too many. */
export function toProblems({ file, text }: Source, faults: PlacedProblem[]): Problem[] {
  if (faults.length === 0) return [];
  const locate = locator(text);
  const distinct = new Map(faults.map((fault) => [`${fault.start} ${fault.code}`, fault]));
  return [...distinct.values()]
    .sort((a, b) => a.severity.localeCompare(b.severity))
    .slice(0, LIMITS.problemsPerFile)
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, replacement, ...fault }) => {
      const length = Math.max(0, Math.min(end, lineAt(text, start).end) - start);
      const fits = replacement !== undefined && length === end - start;
      return { file, ...locate(start), length, ...fault, ...(fits ? { replacement } : {}) };
    });
}

/** `end` is negative when the closing line is missing. */
function frontMatter(text: string): Span | undefined {
  const start = /^\s*---[ \t]*(?=\r?\n)/.exec(text)?.[0].length;
  if (start === undefined) return undefined;
  const length = text.slice(start).search(/^(---|\.\.\.)[ \t]*$/m);
  return { start, end: length < 0 ? -1 : start + length };
}

/** Prose is passed over in silence, but not a contract that lacks its dashes. A README may well show an example. */
function strayContract(file: string, text: string): PlacedProblem[] {
  const key = /(^|\/)readme\.[^/]*$/i.test(file) ? null : /^exclusive.?paths(?= *[:=])/im.exec(text);
  if (!key) return [];
  const message =
    'This is not read as a contract. In Markdown, put the keys at the very top, between two lines of "---".';
  return [warning({ start: key.index, end: key.index + key[0].length }, 'not_front_matter', message)];
}

function blank(text: string): string {
  return text.replace(/[^\r\n]/g, ' ');
}
