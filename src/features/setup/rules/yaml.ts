import { type Document, isCollection, isMap, isNode, isScalar, isSeq, parseDocument, stringify } from 'yaml';
import { insertLines, lineEnd, lineStart, splice, unreadableSettings } from './edit';

export type YamlPath = readonly (string | number)[];

const STYLE = { lineWidth: 0 };

export function parseSettingsYaml(file: string, text: string): Document {
  const document = parseDocument(text, { prettyErrors: false });
  const [error] = document.errors;
  if (error) throw unreadableSettings(file, text, error.pos[0], `this is not valid YAML (${error.message})`);
  return document;
}

/**
 * Adds `value` at `path` as whole lines, with the mappings that lead there. A number in `path` appends to a list.
 * Only where lines cannot be added, as in `{a: 1}`, is the file printed anew.
 */
export function addYaml(file: string, text: string, path: YamlPath, value: unknown): string {
  const document = parseSettingsYaml(file, text);
  const key = path.at(-1) ?? '';
  const parentPath = path.slice(0, -1);
  const parent: unknown = document.getIn(parentPath, true);
  const inList = typeof key === 'number';
  const wrapped = inList ? [value] : { [key]: value };
  const lines = (indent: number) =>
    stringify(wrapped, STYLE)
      .trimEnd()
      .split('\n')
      .map((line) => ' '.repeat(indent) + line);

  if (!isNode(parent) || (isScalar(parent) && parent.value === null)) {
    if (parentPath.length === 0) return insertLines(text, text.length, lines(0));
    if (!isNode(parent)) return addYaml(file, text, parentPath, wrapped);
    document.setIn(parentPath, document.createNode(wrapped));
    return reprint(document, text);
  }
  const start = parent.range?.[0] ?? 0;
  if (!isCollection(parent) || isSeq(parent) !== inList) {
    const cause = `"${parentPath.join('.')}" must be a plain ${inList ? 'list' : 'mapping'}`;
    throw unreadableSettings(file, text, start, cause);
  }
  if (!parent.flow) return insertLines(text, nextLine(text, contentEnd(parent)), lines(start - lineStart(text, start)));
  document.addIn(parentPath, inList ? document.createNode(value) : document.createPair(key, value));
  return reprint(document, text);
}

/** Removes the lines of what is at `path`. */
export function removeYaml(file: string, text: string, path: YamlPath): string {
  const document = parseSettingsYaml(file, text);
  const parent: unknown = document.getIn(path.slice(0, -1), true);
  if (!isCollection(parent) || parent.flow) {
    document.deleteIn(path);
    return reprint(document, text);
  }
  const node: unknown = document.getIn(path, true);
  const first = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key : node;
  const start = isNode(first) ? (first.range?.[0] ?? 0) : 0;
  const from = lineStart(text, isMap(parent) ? start : text.lastIndexOf('-', start - 1));
  const to = nextLine(text, contentEnd(node));
  return text[to - 1] === '\n' ? splice(text, from, to) : text.slice(0, from).replace(/\r?\n$/, '');
}

/** Where the last value ends. A collection's own range also covers the comments after it. */
function contentEnd(node: unknown): number {
  if (isMap(node) && !node.flow) return contentEnd(node.items.at(-1)?.value);
  if (isSeq(node) && !node.flow) return contentEnd(node.items.at(-1));
  return isNode(node) ? (node.range?.[1] ?? 0) : 0;
}

const nextLine = (text: string, end: number): number => text.indexOf('\n', end - 1) + 1 || text.length;

const reprint = (document: Document, text: string): string => document.toString(STYLE).replace(/\r?\n/g, lineEnd(text));
