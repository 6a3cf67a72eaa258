import { createScanner, type Node as JsonNode, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { LIMITS } from '../limits';
import { error, type Node, type Parsed, pastLimit } from './tree';
import { backslashInQuotes } from './yamlErrors';

const ADVICE: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'Put keys and text in straight double quotes.',
  PropertyNameExpected: 'A key in double quotes is expected here.',
  ValueExpected: 'A value is expected here.',
  ColonExpected: 'Put a colon after the key.',
  CommaExpected: 'Put a comma before this.',
  CloseBraceExpected: 'Add the missing "}".',
  CloseBracketExpected: 'Add the missing "]".',
  EndOfFileExpected: 'Remove what follows the first value, or put several contracts in a list: [{…}, {…}].',
  UnexpectedEndOfComment: 'Close the comment with "*/".',
  UnexpectedEndOfString: 'Add the closing quote.',
  InvalidCharacter: 'Remove the tab or control character from this text.',
};

/** Reads JSON with comments and trailing commas. */
export function parseJson(text: string): Parsed {
  const refusal = checkLimits(text);
  if (refusal) return refusal;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const faults = errors.slice(0, LIMITS.problemsPerFile).map(({ error: code, offset, length }) => {
    const span = { start: offset, end: offset + length };
    const name = printParseErrorCode(code);
    if (name === 'CommaExpected' && /^0\d/.test(text.slice(offset - 1, offset + 1))) {
      const digits = /^\d+/.exec(text.slice(offset - 1, offset + 100))?.[0] ?? '';
      const message = `A JSON number cannot start with 0, so ${digits} needs quotes around it.`;
      if (!/\d/.test(text.charAt(offset - 2)))
        return error({ start: offset - 1, end: offset - 1 + digits.length }, 'needs_quotes', message, `"${digits}"`);
    }
    if (name === 'InvalidEscapeCharacter' || name === 'InvalidUnicode') return backslashInQuotes(span);
    return error(span, 'syntax', `This is not valid JSON. ${ADVICE[name] ?? 'Put this value in double quotes.'}`);
  });
  const damaged = new Set(faults.map((fault) => fault.start));

  function convert(node: JsonNode): Node {
    const span = { start: node.offset, end: node.offset + node.length };
    const children = node.children ?? [];
    if (node.type === 'array') return { kind: 'list', flow: true, items: children.map(convert), ...span };
    if (node.type === 'object') {
      const entries = children.flatMap((property) => {
        const [key, value] = (property.children ?? []).map(convert);
        return key?.kind === 'text' && value ? [{ key, value }] : [];
      });
      return { kind: 'map', flow: true, entries, inherited: [], ...span };
    }
    if (damaged.has(span.start)) return { kind: 'broken', ...span };
    if (node.type === 'null') return { kind: 'empty', ...span };
    return {
      kind: 'text',
      text: node.type === 'string' ? String(node.value) : text.slice(span.start, span.end),
      ...span,
    };
  }
  return { documents: root && errors.length < LIMITS.problemsPerFile ? [convert(root)] : [], faults };
}

function checkLimits(text: string): Parsed | undefined {
  const scanner = createScanner(text, true);
  const open: string[] = [];
  for (let tokens = 1; scanner.getPosition() < text.length; tokens++) {
    scanner.scan();
    const start = scanner.getTokenOffset();
    const char = text.charAt(start);
    if (char === '[' || char === '{') open.push(char === '[' ? ']' : '}');
    else if (char === open.at(-1)) open.pop();
    if (open.length > LIMITS.nesting) return pastLimit('too_deep', start);
    if (tokens > LIMITS.tokens) return pastLimit('file_too_large', start);
  }
  return undefined;
}
