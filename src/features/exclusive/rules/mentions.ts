import type { PathOptions } from '../../../base/paths/patterns';
import { comparable } from '../../../base/paths/spelling';
import { printable } from '../../../base/text/text';

/** The first place where a tool's output names a file. */
export interface Mention {
  path: string;
  line: number | null;
  /** The line of output. */
  text: string;
}

export interface MentionFacts extends PathOptions {
  files: readonly string[];
  /** The worktree's absolute path. */
  root: string;
  /** Where the tool ran, from the root. */
  folder: string;
}

const WORD = /[^\s/:"'`()[\]{}<>,;|=?#*‘’“”]+/g;
const LINE_NUMBER = /^(?::|\(|:\[|#L|["']?,? line |\?[^\s:]*:)(\d+)/;
/** What tools put before a path from the root: dots, a diff's sides, a bundler's scheme. */
const HARMLESS_LEAD = /^(?:(?:\.\.?\/)*|[ab]\/|[\w-]+:\/\/[^/]*\/(?:\.\/)?|<rootdir>\/)$/i;
const MAX_LINE = 2000;

/** The repository's files that any tool's output names, in order. It knows the files, and no tool's format. */
export function findMentions(output: string, facts: MentionFacts): Mention[] {
  const byLastWord = new Map<string, Map<string, string>>();
  for (const file of facts.files) {
    const spelled = comparable(file, facts);
    const word = spelled.match(WORD)?.at(-1) ?? '';
    byLastWord.set(word, (byLastWord.get(word) ?? new Map<string, string>()).set(spelled, file));
  }
  const root = `${comparable(facts.root.replaceAll('\\', '/'), facts)}/`;
  const folder = comparable(facts.folder, facts);

  const mentions = new Map<string, Mention>();
  for (const raw of new Set(output.split(/[\r\n]+/))) {
    const text = printable(raw.slice(0, MAX_LINE)).trim();
    const line = comparable(text.replace(/file:\/\/\S+/g, decodeUrl).replace(/\\+/g, '/'), facts);
    for (const match of line.matchAll(WORD)) {
      const word = match[0].replace(/[.!]+$/, '');
      const candidates = byLastWord.get(word);
      if (!candidates) continue;
      const end = match.index + word.length;
      const number = LINE_NUMBER.exec(line.slice(end))?.[1];
      // A file named "build" or "test" is not meant by every such word.
      if (!word.includes('.') && line[match.index - 1] !== '/' && number === undefined) continue;
      const path = resolve(line.slice(0, end), candidates, root, folder, number !== undefined);
      if (path === undefined) continue;
      const known = mentions.get(path);
      if (!known || (known.line === null && number !== undefined)) {
        mentions.set(path, { path, line: number === undefined ? null : Number(number), text });
      }
    }
  }
  return [...mentions.values()];
}

/** The file that `text` ends with. Matching against real paths finds those with spaces and brackets too. */
function resolve(text: string, files: ReadonlyMap<string, string>, root: string, folder: string, hasLine: boolean) {
  const fromRoot = text.lastIndexOf(root);
  const absolute = fromRoot < 0 ? undefined : files.get(joined('', text.slice(fromRoot + root.length)));
  if (absolute !== undefined) return absolute;

  // Each place where the path could start, the longest reading first.
  const starts = [0, ...[...text.matchAll(/[\s"'`(<[=,;|‘“]|:(?!\/)/g)].map(({ index }) => index + 1)];
  const readings = starts.slice(-12).map((start) => text.slice(start));
  for (const reading of readings) {
    const relative = reading.startsWith('/') ? undefined : files.get(joined(folder, reading));
    if (relative !== undefined) return relative;
    for (let cut = 0; cut >= 0; cut = reading.indexOf('/', cut) + 1 || -1) {
      const file = HARMLESS_LEAD.test(reading.slice(0, cut)) ? files.get(reading.slice(cut)) : undefined;
      if (file !== undefined) return file;
    }
  }

  // A tool that ran in one package of many names files from there. That is enough where only one file fits.
  const tail = `/${(readings.at(-1) ?? '').replace(/^(\.\.?\/)+/, '')}`;
  const fitting = hasLine || tail.includes('/', 1) ? [...files].filter(([spelled]) => spelled.endsWith(tail)) : [];
  return fitting.length === 1 ? fitting[0]?.[1] : undefined;
}

function joined(folder: string, relative: string): string {
  const names: string[] = [];
  for (const name of `${folder}/${relative}`.split('/')) {
    if (name === '..' && names.length > 0 && names.at(-1) !== '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return names.join('/');
}

function decodeUrl(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}
