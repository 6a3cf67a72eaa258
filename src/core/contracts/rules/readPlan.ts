import { literalPattern, patternListProblem } from '../../../base/paths/patterns';
import { isSentence, readPattern, splitItems } from './items';
import { PLAN_OWNER, summaryOf } from './plans';
import { asTitle, headingOf } from './prose';
import type { PlacedContract } from './readContracts';
import { clean, type PlacedValue } from './reader';
import { foldName, quoted } from './suggest';
import type { Source } from './syntax/source';
import { error, type MapNode, type Node, type PlacedProblem, type TextNode, warning } from './syntax/tree';
import { DEFAULT_STOP_CONDITIONS, NO_TERMS } from './types';

const START = { start: 0, end: 0 };
const NO_KEYS: MapNode = { kind: 'map', flow: false, entries: [], inherited: [], ...START };
/** What follows a path in an entry such as `src/a.ts (new)`. */
const REMARK = /(?<!\s)\s+(\(.*\)$|\[.*\]$|(#|\/\/|--?|[–—])\s.*)|:\s.*/s;
const NOTHING = /^(none|n\/a|tbd|-|\(.*\))?$/i;

/** Reads a GSD plan as a contract. Its checks come from integration.yaml, and never from its text. */
export function readPlan(source: Source, id: string, root: string): { draft: PlacedContract; faults: PlacedProblem[] } {
  const node = source.documents.find((document) => document.kind === 'map') ?? NO_KEYS;
  const faults = [...source.faults];
  const lists = (key: RegExp) => node.entries.filter((entry) => key.test(foldName(entry.key.text)));
  const itemsOf = (key: RegExp) => lists(key).flatMap(({ value }) => listItems(source, value));
  const hasList = lists(/^files/).length > 0;
  const files = hasList ? itemsOf(/^files/) : filesOfTasks(source.text);
  if (!hasList && files.length === 0 && faults.length === 0) {
    const message =
      'This plan lists no files, so it claims only its summary. Add "files_modified:" to its front matter.';
    faults.push(warning(START, 'plan_without_files', message));
  }
  const tooMany = patternListProblem(files.map(({ text }) => text));
  if (tooMany !== undefined) faults.push(error(node, 'invalid_pattern', tooMany));

  const values: PlacedValue[] = [];
  const take = (item: TextNode, role: 'pattern' | 'task', value: string | PlacedProblem) => {
    const field = role === 'task' ? 'dependsOn' : 'exclusivePaths';
    if (typeof value === 'string') values.push({ start: item.start, end: item.end, field, role, value });
    // One odd entry must not keep a plan from being claimed.
    else faults.push({ ...value, severity: 'warning' });
  };
  for (const item of tooMany === undefined ? files : []) {
    const entry = item.text.replace(REMARK, '');
    const parts = entry.split(/\s+(?:->|→)\s+|[,;]\s+|[,;]$/);
    for (const text of parts.some(isSentence) ? [entry] : parts)
      if (!NOTHING.test(text)) take(item, 'pattern', pathOf({ ...item, text }, root));
  }
  for (const item of itemsOf(/^dependson$/)) take(item, 'task', dependencyOf(item, id));

  const all = (role: string) => values.filter((placed) => placed.role === role).map(({ value }) => value);
  const terms = {
    ...NO_TERMS,
    id,
    title: titleOf(source.text),
    owner: PLAN_OWNER,
    exclusivePaths: [...new Set([...all('pattern'), literalPattern(summaryOf(source.file))])],
    stopConditions: DEFAULT_STOP_CONDITIONS,
    dependsOn: [...new Set(all('task'))],
  };
  const sound = faults.every(({ severity }) => severity !== 'error');
  return { draft: { terms, file: source.file, line: 1, node, values, sound }, faults };
}

/** Each item as it was typed, less its quotes. */
function listItems(source: Source, node: Node): TextNode[] {
  if (node.kind === 'empty' || node.kind === 'broken') return [];
  const raw = source.text.slice(node.start, node.end);
  const typed = ({ start, end }: Node): TextNode => {
    const text = clean(source.text.slice(start, end)).replace(/^["'“‘](.*)["'”’]$/s, '$1');
    return { kind: 'text', start, end, text: text.replaceAll('`', '').trim() };
  };
  if (node.kind === 'map') return node.entries.flatMap(({ value }) => listItems(source, value));
  const items =
    node.kind === 'list'
      ? node.items.flatMap((item) =>
          item.kind === 'list' || item.kind === 'empty' ? listItems(source, item) : typed(item),
        )
      : splitItems(/^[|>]/.test(raw) ? node : typed(node), raw, 'pattern');
  return items.filter(({ text }) => !NOTHING.test(text));
}

/** Older plans have no list, and name their files task by task. */
function filesOfTasks(text: string): TextNode[] {
  return [...text.matchAll(/(?<=<files>)[^<]*(?=<\/files>)/g)].flatMap(({ 0: raw, index: start }) => {
    const text = raw.replace(/\s\([^()]*\)|`/g, '');
    return splitItems({ kind: 'text', text, start, end: start + raw.length }, raw, 'pattern');
  });
}

function pathOf(item: TextNode, root: string): string | PlacedProblem {
  if (!isSentence(item.text)) return readPattern(item, root);
  return warning(
    item,
    'not_a_path',
    `${quoted(item.text)} is not a path, so it claims nothing. List the files or their folder.`,
  );
}

/** Plans write `01-02` as `1-2`, as `01-02-PLAN.md`, or within their phase as `02`, `2` or `P02`. */
function dependencyOf(item: TextNode, id: string): string | PlacedProblem {
  const text = item.text.replace(REMARK, '').replace(/^.*\/|^p(lan)?[ -]?(?=\d)|-(PLAN|SUMMARY)(\.md)?$/gi, '');
  if (id.startsWith('quick-') && /^(quick-.+|\d+|\d{6}-\w+)$/.test(text)) return text.replace(/^(quick-)?/, 'quick-');
  const [, ownPhase = '', ownNumber = '00'] = /^(\d[\w.]*)-(\d+)/.exec(id) ?? [];
  const [, phase = ownPhase, number] = /^(?:(\d[\w.]*)-(?:[a-z][\w-]*-)?)?(\d+[a-z]?)$/i.exec(text) ?? [];
  const padded = (value: string, like: string) =>
    value.replace(/^\d+/, (digits) => digits.padStart(/^\d\d/.test(like) ? 2 : 1, '0'));
  const other = number === undefined ? id : `${padded(phase, ownPhase || '00')}-${padded(number, ownNumber)}`;
  if (phase !== '' && other !== id) return other;
  const message = `${quoted(item.text)} names no other plan, so this one does not wait for it. Write an id such as "01-02".`;
  return warning(item, 'unknown_dependency', message);
}

function titleOf(text: string): string {
  const head = text.split(/^(?:#|<objective>)/m, 1).join('');
  const named = /^title: *["']?(.+?)["']?$/m.exec(head) ?? /<objective>\s*([^<\s].*?)(?:\.\s|\.?$|\.?<\/)/m.exec(text);
  return named?.[1] ? asTitle(named[1]) : headingOf(text);
}
