import { covers } from '../../../base/paths/match';
import { literalPrefix, type PathOptions } from '../../../base/paths/spelling';
import type { Counter } from '../../../core/contracts/rules/types';

export interface NumberedPath {
  path: string;
  n: number;
  /** The number as the counter writes it. */
  id: string;
  /** The file or folder that bears the number. Two paths with one entry are parts of one thing. */
  entry: string;
}

/** The paths under the counter's `scan` whose name, or whose folder's name, bears one of its numbers. */
export function numbersInPaths(counter: Counter, paths: Iterable<string>, options: PathOptions): NumberedPath[] {
  const numberIn = nameReader(counter);
  // A number in the name of the scanned folder itself, as in "db/2024/", is none of the counter's.
  const folders = scannedFolders(counter, options);
  return [...paths].flatMap((path) => {
    if (!covers(counter.scan, path, options)) return [];
    const spelled = options.ignoreCase ? path.toLowerCase() : path;
    const depths = folders.filter((folder) => spelled.startsWith(folder)).map((folder) => folder.split('/').length - 1);
    const names = path.split('/');
    const numbered = names.flatMap((name, depth) => {
      const n = depth >= Math.max(0, ...depths) ? numberIn(name) : undefined;
      return n === undefined ? [] : { name, depth, n };
    });
    // A folder whose name is only digits may be a year, so a numbered name inside it goes first.
    const found = numbered.find(({ name }) => /\D/.test(name)) ?? numbered.at(-1);
    if (!found) return [];
    return { path, n: found.n, id: formatNumber(counter, found.n), entry: names.slice(0, found.depth + 1).join('/') };
  });
}

/** The folders that hold all that the counter scans. Each ends in a slash, or is empty for the root. */
export function scannedFolders({ scan }: Counter, options: PathOptions): string[] {
  const included = scan.filter((pattern) => !pattern.startsWith('!'));
  return [...new Set(included.map((pattern) => literalPrefix(pattern, options).replace(/[^/]*$/, '')))];
}

export function formatNumber({ format }: Counter, n: number): string {
  const { before, width, after } = partsOf(format);
  return before + String(n).padStart(width, '0') + after;
}

/**
 * A regular expression for the counter's ids in a file's text, which git's extended syntax reads as JavaScript does.
 * A format that does not start with a word has none, since every figure would look like one of its ids.
 */
export function idPattern({ format }: Counter): string | undefined {
  const { before, width } = partsOf(format);
  if (!/\p{L}/u.test(before) || before.length < 2) return undefined;
  return `(^|[^A-Za-z0-9])${escaped(before)}[0-9]{${width},}`;
}

/** The number at the end of a match of `idPattern`. */
export function numberInMatch({ format }: Counter, match: string): number | undefined {
  const { before } = partsOf(format);
  return safeNumber(/^\d+$/.exec(match.slice(match.indexOf(before) + before.length))?.[0]);
}

/** Files often leave out the format's word, as in "0007-use-queues.md". Such a name counts if it has the full width. */
function nameReader({ format }: Counter): (name: string) => number | undefined {
  const { before, width } = partsOf(format);
  const spelled = new RegExp(before ? `(?<![a-z0-9])${escaped(before)}(\\d+)` : '^(\\d+)', 'i');
  const bare = new RegExp(`^(?!\\d{4}-\\d\\d-\\d\\d)(\\d{${width}})[-_.]`);
  return (name) => safeNumber((spelled.exec(name) ?? (width > 1 ? bare.exec(name) : null))?.[1]);
}

function partsOf(format: string): { before: string; width: number; after: string } {
  const [, before = format, width = '1', after = ''] = /^(.*?)\{n(?::(\d+))?\}(.*)$/s.exec(format) ?? [];
  return { before, width: Math.max(1, Number(width)), after };
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[{|]/g, '\\$&');

function safeNumber(digits: string | undefined): number | undefined {
  return Number.isSafeInteger(Number(digits) + 1) ? Number(digits) : undefined;
}
