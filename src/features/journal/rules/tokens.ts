// A file as a list of tokens, so that one diff serves its lines, its mode and its last newline. A line is latin1 text,
// which keeps any bytes as they are. Every other token starts with NUL, which no text holds.

export type FileMode = 'file' | 'executable' | 'link';

const MODES = { executable: '\0executable', link: '\0link' };
const EMPTY = '\0empty';
const UNENDED = '\0unended';
const WHOLE = '\0whole ';

export const isLine = (token: string): boolean => !token.startsWith('\0');

/** It stands for all of a file that has no lines to tell apart. */
export const wholeToken = (id: string): string => WHOLE + id;
export const isWhole = (token: string): boolean => token.startsWith(WHOLE);

/** It only says where the text ends, which is nothing that a session could build on. */
export const isEnding = (token: string): boolean => token === EMPTY || token.startsWith(UNENDED);

export const modeTokens = (mode: FileMode): string[] => (mode === 'file' ? [] : [MODES[mode]]);

export const modeOf = (tokens: readonly string[]): FileMode =>
  tokens.includes(MODES.link) ? 'link' : tokens.includes(MODES.executable) ? 'executable' : 'file';

/** The last line gets the newline that it lacks, so that appending to it does not change it. */
export function textTokens(text: string): string[] {
  if (text === '') return [EMPTY];
  if (text.endsWith('\n')) return text.split(/(?<=\n)/);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return [...textTokens(text + lineEnd), UNENDED + lineEnd];
}

export function joinTokens(tokens: readonly string[]): string {
  const text = tokens.filter(isLine).join('');
  const lineEnd = tokens.findLast((token) => token.startsWith(UNENDED))?.slice(UNENDED.length);
  return lineEnd === undefined ? text : text.slice(0, text.endsWith(lineEnd) ? -lineEnd.length : -1);
}

/** The tokens of the file that any choice of tokens makes. None is an absent file. */
export function tidy(tokens: readonly string[]): string[] {
  const whole = tokens.findLast(isWhole);
  if (whole === undefined && !tokens.some((token) => isLine(token) || token === EMPTY)) return [];
  return [...modeTokens(modeOf(tokens)), ...(whole === undefined ? textTokens(joinTokens(tokens)) : [whole])];
}

export const sameTokens = (a: readonly string[], b: readonly string[]): boolean =>
  a.length === b.length && a.every((token, index) => token === b[index]);
