import { RemitError } from '../../../base/errors';

/** How Remit's entries get into one file and out again. A file that does not exist is the empty text. */
export interface Edit {
  /** Changes nothing where the entries are up to date. */
  add(text: string): string;
  /** Takes out Remit's entries alone. Gives the empty text when they were all that the file held. */
  remove(text: string): string;
}

/** Hides a byte order mark from `edit`. */
export function keepingBom(edit: Edit): Edit {
  const around = (change: (text: string) => string) => (text: string) => {
    if (!text.startsWith('\uFEFF')) return change(text);
    const changed = change(text.slice(1));
    return changed && `\uFEFF${changed}`;
  };
  return { add: around((text) => edit.add(text)), remove: around((text) => edit.remove(text)) };
}

export const lineEnd = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

export const lineStart = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1;

export const splice = (text: string, start: number, end: number, insert = ''): string =>
  text.slice(0, start) + insert + text.slice(end);

/** Puts whole lines at `offset`, which is the start of a line or the end of the text. */
export function insertLines(text: string, offset: number, lines: readonly string[]): string {
  const eol = lineEnd(text);
  const unfinished = offset > 0 && text[offset - 1] !== '\n';
  return splice(text, offset, offset, unfinished ? eol + lines.join(eol) : lines.join(eol) + eol);
}

export function unreadableSettings(file: string, text: string, offset: number, cause: string): RemitError {
  const line = text.slice(0, offset).split('\n').length;
  const message = `${file}:${line}: ${cause}. Nothing was changed. Correct the file and run this again.`;
  return new RemitError('input', 'settings_unreadable', message, { file, line });
}
