import { LIMITS } from '../limits';
import type { Problem } from '../types';

/** Offsets into the decoded text of a file. */
export interface Span {
  start: number;
  end: number;
}

/** A value of a YAML or JSON file. Every scalar is text as it was typed, so `007` stays `007`. */
export type Node = TextNode | ListNode | MapNode | (Located & { kind: 'empty' }) | (Located & { kind: 'broken' });

interface Located extends Span {
  /** Set when the value is written elsewhere, and this place only refers to it. */
  alias?: true;
}

export interface TextNode extends Located {
  kind: 'text';
  text: string;
}

export interface ListNode extends Located {
  kind: 'list';
  /** Written in brackets. */
  flow: boolean;
  items: Node[];
}

export interface MapNode extends Located {
  kind: 'map';
  flow: boolean;
  entries: MapEntry[];
  /** Entries that a `<<` key brings in. They yield to `entries`. */
  inherited: MapEntry[];
}

export interface MapEntry {
  key: TextNode;
  value: Node;
}

/** A problem that is still placed by offsets. */
export type PlacedProblem = Span & Pick<Problem, 'severity' | 'code' | 'message' | 'replacement'>;

/** What could be read, and what could not. A `broken` node always has a fault that explains it. */
export interface Parsed {
  documents: Node[];
  faults: PlacedProblem[];
}

export function error({ start, end }: Span, code: string, message: string, replacement?: string): PlacedProblem {
  return { start, end, severity: 'error', code, message, ...(replacement === undefined ? {} : { replacement }) };
}

export function warning(span: Span, code: string, message: string, replacement?: string): PlacedProblem {
  return { ...error(span, code, message, replacement), severity: 'warning' };
}

const PAST_LIMIT = {
  too_deep: `Values are nested more than ${LIMITS.nesting} deep. A contract needs three levels at most.`,
  file_too_large: `This file has more than ${LIMITS.tokens} words and marks, the most that Remit reads. Split it.`,
  too_many_aliases: 'With its aliases expanded, this file is larger than 2 MiB. Split it, or use fewer aliases.',
};

export function pastLimit(code: keyof typeof PAST_LIMIT, start: number): Parsed {
  return { documents: [], faults: [error({ start, end: start + 1 }, code, PAST_LIMIT[code])] };
}

/** The line that holds `offset`, without its line end. */
export function lineAt(text: string, offset: number): Span {
  let start = offset;
  let end = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  while (end < text.length && text[end] !== '\n' && text[end] !== '\r') end++;
  return { start, end };
}
