import {
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';
import { lineEnd, lineStart, splice, unreadableSettings } from './edit';

/**
 * A settings file in JSON with comments. Each change gives a new one in which all other bytes are as they were:
 * jsonc-parser's own `modify` reformats neighbouring lines and moves their comments.
 */
export class JsonSettings {
  private readonly root: Node;
  readonly text: string;

  constructor(
    private readonly file: string,
    text: string,
  ) {
    const empty = stripComments(text).trim() === '';
    this.text = empty ? `${text.trim() && text.trimEnd() + lineEnd(text)}{}${lineEnd(text)}` : text;
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { allowTrailingComma: true });
    if (errors[0]) {
      const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
      throw unreadableSettings(file, text, errors[0].offset, `this is not valid JSON (${cause.toLowerCase()})`);
    }
    if (root?.type !== 'object') throw unreadableSettings(file, text, 0, 'the settings must be an object');
    this.root = root;
  }

  find(path: JSONPath): Node | undefined {
    return findNodeAtLocation(this.root, path);
  }

  source(node: Node): string {
    return this.text.slice(node.offset, end(node));
  }

  /** Adds `value` at `path`, with the objects and lists that lead there. A number in `path` appends to a list. */
  add(path: JSONPath, value: unknown): JsonSettings {
    const key = path.at(-1) ?? '';
    const parentPath = path.slice(0, -1);
    const parent = this.find(parentPath);
    const inList = typeof key === 'number';
    if (!parent) return this.add(parentPath, inList ? [value] : { [key]: value });
    if (parent.type !== (inList ? 'array' : 'object')) {
      const cause = `"${parentPath.join('.')}" must be ${inList ? 'a list' : 'an object'}`;
      throw unreadableSettings(this.file, this.text, parent.offset, cause);
    }
    return new JsonSettings(this.file, this.append(parent, inList ? '' : `${JSON.stringify(key)}: `, value));
  }

  /** Removes a value, and the objects and lists around it that then hold nothing, not even a comment. */
  remove(node: Node): JsonSettings {
    const item = node.parent?.type === 'property' ? node.parent : node;
    const parent = item.parent ?? this.root;
    const siblings = parent.children ?? [];
    if (siblings.length === 1) {
      const rest = this.text.slice(parent.offset + 1, item.offset) + this.text.slice(end(item), end(parent) - 1);
      if (parent.parent && /^[\s,]*$/.test(rest)) return this.remove(parent);
    }

    let text = this.text;
    const ownComma = this.commaAfter(item);
    if (ownComma !== undefined) text = splice(text, ownComma, ownComma + 1);
    // A line break before the item may end a comment, so it goes only when another one follows the item.
    const before = text.slice(0, item.offset);
    const endsLine = /^[ \t]*\r?\n/.test(text.slice(end(item)));
    text = before.replace(endsLine ? /(\r?\n)?[ \t]*$/ : / ?$/, '') + text.slice(end(item));
    const previous = siblings[siblings.indexOf(item) - 1];
    const previousComma = ownComma === undefined && previous ? this.commaAfter(previous) : undefined;
    return new JsonSettings(this.file, previousComma ? splice(text, previousComma, previousComma + 1) : text);
  }

  private append(parent: Node, label: string, value: unknown): string {
    const { text } = this;
    const last = parent.children?.at(-1);
    const close = end(parent) - 1;
    const at = text.slice(0, close).trimEnd().length;
    const closesOnOwnLine = text.slice(at, close).includes('\n');
    const trailingComma = last && this.commaAfter(last) !== undefined;

    let added = ` ${label}${JSON.stringify(value)}`;
    let position = at;
    if (closesOnOwnLine || !last) {
      const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
      const outer = this.indentAt(parent.offset);
      const ownLine = last && lineStart(text, last.offset) > parent.offset;
      const newLine = lineEnd(text) + (ownLine ? this.indentAt(last.offset) : outer + unit);
      added = newLine + label + JSON.stringify(value, undefined, unit).replaceAll('\n', newLine);
      if (closesOnOwnLine) position += text.slice(at).search(/\r?\n/);
      else added += lineEnd(text) + outer;
    }
    const result = splice(text, position, position, trailingComma ? `${added},` : added);
    return last && !trailingComma ? splice(result, end(last), end(last), ',') : result;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(lineStart(this.text, offset)))?.[0] ?? '';
  }

  private commaAfter(item: Node): number | undefined {
    const gap = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/.exec(this.text.slice(end(item)))?.[0] ?? '';
    return this.text[end(item) + gap.length] === ',' ? end(item) + gap.length : undefined;
  }
}

const end = (node: Node): number => node.offset + node.length;
