import type { Splice } from '../../../core/contracts/rules/syntax/splice';
import type { Span } from '../../../core/contracts/rules/syntax/tree';

/** A remark on the text that is being edited, placed by offsets into it. All of its strings are plain text. */
export interface Remark extends Span {
  /** A hint is no mistake: a path that is yet to be made, or a field that a claim will ask for. */
  severity: 'error' | 'warning' | 'hint';
  code: string;
  message: string;
  /** The other contracts that are involved. */
  related: { file: string; line: number; message: string }[];
  fixes: QuickFix[];
}

export interface QuickFix {
  title: string;
  edits: Splice[];
}

export function remark(
  { start, end }: Span,
  severity: Remark['severity'],
  code: string,
  message: string,
  { related = [], fixes = [] }: Partial<Pick<Remark, 'related' | 'fixes'>> = {},
): Remark {
  return { start, end, severity, code, message, related, fixes: fixes.filter(({ edits }) => edits.length > 0) };
}

export function replaceWith({ start, end }: Span, text: string, title = `Change to ${text}`): QuickFix {
  return { title, edits: [{ start, end, text }] };
}
