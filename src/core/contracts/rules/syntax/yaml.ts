import { Composer, CST, isAlias, isMap, isScalar, Lexer, type ParsedNode, Parser } from 'yaml';
import { LIMITS } from '../limits';
import { type MapEntry, type MapNode, type Node, type Parsed, pastLimit, type PlacedProblem, type Span } from './tree';
import { explainYamlError, needsQuotes, tabIndent } from './yamlErrors';

/** What a value counts for besides its text, so that empty ones add up too. */
const VALUE_LENGTH = 8;

export function parseYaml(text: string): Parsed {
  const parsed = compose(text);
  if (!parsed.faults.some(({ code }) => code === 'tab_indent')) return parsed;
  // Read again with spaces, so that the tabs are the only complaint and the values around them survive.
  const tabs: PlacedProblem[] = [];
  const { documents, faults } = compose(
    text.replace(/^ *\t[ \t]*/gm, (indent, start: number) => {
      tabs.push(tabIndent(start, indent));
      return ' '.repeat(indent.length);
    }),
  );
  return {
    documents: tabs.length < LIMITS.problemsPerFile ? documents : [],
    faults: [...tabs.slice(0, LIMITS.problemsPerFile), ...faults],
  };
}

function compose(text: string): Parsed {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  // Feeding the parser by hand stops a runaway file before the composer spends time and stack on it.
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > LIMITS.nesting + 2) return pastLimit('too_deep', parser.offset - 1);
    if (lexeme !== CST.SCALAR && ++count > LIMITS.tokens) return pastLimit('file_too_large', parser.offset - 1);
  }
  tokens.push(...parser.end());

  const converter = new Converter(text);
  const documents: Node[] = [];
  for (const document of new Composer({ schema: 'failsafe', uniqueKeys: false }).compose(tokens)) {
    const errors = document.errors.slice(0, LIMITS.problemsPerFile - converter.faults.length);
    converter.faults.push(...errors.map((cause) => explainYamlError(text, cause)));
    converter.damage = errors.map(({ pos }) => pos[0]);
    const node = converter.convert(document.contents, document.range[0]);
    if (converter.length > LIMITS.expandedLength) return pastLimit('too_many_aliases', node.start);
    // Past the last fault that is kept, nothing says which values are sound.
    if (converter.faults.length >= LIMITS.problemsPerFile) break;
    documents.push(node);
  }
  return { documents, faults: converter.faults };
}

class Converter {
  readonly faults: PlacedProblem[] = [];
  /** Offsets of the current document's syntax errors. */
  damage: number[] = [];
  /** The length of all that was converted, with aliases expanded. */
  length = 0;
  private readonly anchors = new Map<string, { node: Node; length: number }>();

  constructor(private readonly text: string) {}

  convert(source: ParsedNode | null, offset: number): Node {
    if (!source || this.length > LIMITS.expandedLength) return { kind: 'empty', start: offset, end: offset };
    const before = this.length;
    this.length += VALUE_LENGTH + (isScalar(source) ? source.source.length : 0);
    const node = this.build(source, { start: source.range[0], end: source.range[1] });
    if (source.anchor) this.anchors.set(source.anchor, { node, length: this.length - before });
    return node;
  }

  private build(source: ParsedNode, span: Span): Node {
    if (isAlias(source)) {
      const anchor = this.anchors.get(source.source);
      if (!anchor) return this.broken(span, span.start);
      this.length += anchor.length;
      return { ...anchor.node, ...span, alias: true };
    }
    // In this file a tag is an unquoted exclusion such as `!src/gen`, and dropping it would widen the contract.
    if (source.tag?.startsWith('!')) return this.broken(span, this.text.lastIndexOf(source.tag, span.start));
    if (isScalar(source)) {
      if (this.damage.some((at) => at >= span.start && at <= span.end)) return { kind: 'broken', ...span };
      const empty = source.type === 'PLAIN' && /^(|~|null|Null|NULL)$/.test(source.source);
      if (source.anchor && source.source === '' && empty)
        return this.broken(span, this.text.lastIndexOf('&', span.start));
      return empty ? { kind: 'empty', ...span } : { kind: 'text', text: source.source, ...span };
    }
    const flow = source.flow === true;
    if (!isMap(source)) {
      return { kind: 'list', flow, items: source.items.map((item) => this.convert(item, span.start)), ...span };
    }
    const map: MapNode = { kind: 'map', flow, entries: [], inherited: [], ...span };
    for (const pair of source.items) {
      const key = this.convert(pair.key, span.start);
      const value = this.convert(pair.value, key.end);
      if (key.kind === 'text' && key.text === '<<') for (const entry of mergedEntries(value)) map.inherited.push(entry);
      else if (key.kind === 'text') map.entries.push({ key, value });
      else if (key.kind !== 'broken' && value.kind !== 'empty') this.broken(key, key.start);
    }
    return map;
  }

  private broken(span: Span, offset: number): Node {
    if (this.faults.length < LIMITS.problemsPerFile) {
      this.faults.push(needsQuotes(this.text, offset < 0 ? span.start : offset));
    }
    return { kind: 'broken', ...span };
  }
}

function mergedEntries(node: Node): MapEntry[] {
  if (node.kind === 'list') return node.items.flatMap(mergedEntries);
  return node.kind === 'map' ? [...node.entries, ...node.inherited] : [];
}
