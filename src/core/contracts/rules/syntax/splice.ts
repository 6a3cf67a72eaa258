import { stringify } from 'yaml';
import type { Source } from './source';
import { lineAt, type ListNode, type MapEntry, type MapNode, type Node, type Span } from './tree';

export type ListItem = string | Record<string, string>;

/** Text that takes the place of a span. Files are changed this way, never printed anew, so all else stays as it is. */
export interface Splice extends Span {
  text: string;
}

/** Applies splices that do not overlap. Two at one offset keep their order. */
export function applySplices(text: string, splices: Splice[]): string {
  return splices
    .toSorted((a, b) => a.start - b.start)
    .reduceRight((result, splice) => result.slice(0, splice.start) + splice.text + result.slice(splice.end), text);
}

/** Text as one YAML value on one line, safe inside brackets too. */
export function inlineText(text: string): string {
  const plain = !/[,[\]{}\n]/.test(text) && stringify(text, { lineWidth: 0 }) === `${text}\n`;
  return plain ? text : JSON.stringify(text);
}

/** Gives an entry a new value. */
export function setValue(source: Source, { key, value }: MapEntry, next: ListItem | ListItem[]): Splice[] {
  const { text } = source;
  const end = contentEnd(text, value);
  if (end > value.start) return [{ start: value.start, end, text: inline(source, next) }];
  const colon = /^\s*:/.exec(text.slice(key.end, value.end))?.[0];
  return [insert(key.end + (colon?.length ?? 0), `${colon ? '' : ':'} ${inline(source, next)}`)];
}

/** Adds items to a list, in the style of its last one. */
export function appendItems(source: Source, list: ListNode, items: ListItem[]): Splice[] {
  if (list.flow)
    return appendInBrackets(
      source,
      list,
      list.items.at(-1),
      items.map((item) => inline(source, item)),
    );
  const lead = `${indentAt(source.text, list.start)}- `;
  const lines = items.map(
    (item) => lead + (typeof item === 'string' ? inlineText(item) : inline(source, item).slice(2, -2)),
  );
  return appendLines(source, list, lines);
}

/** Adds a key at the end of a map. */
export function appendEntry(source: Source, map: MapNode, key: string, value: ListItem | ListItem[]): Splice[] {
  const entry = `${inline(source, key)}: ${inline(source, value)}`;
  const last = map.entries.at(-1);
  if (map.flow) return appendInBrackets(source, map, last && { start: last.key.start, end: last.value.end }, [entry]);
  const indent = indentAt(source.text, map.start);
  const block = Array.isArray(value) && value.some((item) => typeof item !== 'string');
  const lines = block
    ? stringify({ [key]: value }, { lineWidth: 0 })
        .trimEnd()
        .split('\n')
    : [entry];
  return appendLines(
    source,
    map,
    lines.map((line) => indent + line),
  );
}

/** Takes an item out of a list, with its comma or its line. */
export function removeItem({ text }: Source, list: ListNode, item: Node): Splice {
  if (!list.flow) {
    const { start } = lineAt(text, item.start);
    return {
      start: start - (text.endsWith('\r\n', start) ? 2 : 1),
      end: lineAt(text, contentEnd(text, item)).end,
      text: '',
    };
  }
  const after = /^\s*,\s*/.exec(text.slice(item.end, list.end))?.[0];
  const before = after ? '' : (/,\s*$/.exec(text.slice(list.start, item.start))?.[0] ?? '');
  return { start: item.start - before.length, end: item.end + (after?.length ?? 0), text: '' };
}

/** A value on one line, in the file's format. */
export function inline(source: Source, value: ListItem | ListItem[]): string {
  if (typeof value === 'string') return source.format === 'json' ? JSON.stringify(value) : inlineText(value);
  if (Array.isArray(value)) return `[${value.map((item) => inline(source, item)).join(', ')}]`;
  const entries = Object.entries(value).map(([key, text]) => `${inline(source, key)}: ${inline(source, text)}`);
  return `{ ${entries.join(', ')} }`;
}

function appendInBrackets({ text }: Source, parent: Span, last: Span | undefined, parts: string[]): Splice[] {
  if (!last) return [insert(parent.start + 1, parts.join(', '))];
  const line = lineAt(text, last.end);
  const tail = /^\s*(,?)\s*(?:(?:#|\/\/).*)?$/.exec(text.slice(last.end, line.end));
  const before = text.slice(lineAt(text, last.start).start, last.start);
  if (!tail || before.trim() !== '') return [insert(last.end, `, ${parts.join(', ')}`)];
  // One item a line: a comment stays with the item that it follows, and a trailing comma stays trailing.
  const lines = parts.map((part) => lineEnd(text) + before + part).join(',');
  return tail[1] ? [insert(line.end, `${lines},`)] : [insert(last.end, ','), insert(line.end, lines)];
}

function appendLines({ text }: Source, parent: Node, lines: string[]): Splice[] {
  const { end } = lineAt(text, contentEnd(text, parent));
  return [insert(end, lines.map((line) => lineEnd(text) + line).join(''))];
}

/** Where a value's own text ends, before the blank lines and comments that follow it. */
function contentEnd(text: string, node: Node): number {
  const block = (node.kind === 'list' || node.kind === 'map') && !node.flow && !node.alias;
  const last = block ? (node.kind === 'list' ? node.items.at(-1) : node.entries.at(-1)?.value) : undefined;
  return last ? contentEnd(text, last) : node.start + text.slice(node.start, node.end).trimEnd().length;
}

function indentAt(text: string, offset: number): string {
  return ' '.repeat(offset - lineAt(text, offset).start);
}

export function lineEnd(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

function insert(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}
