// One word of a shell line: its quotes, escapes and expansions.
import { expandBraces } from '../../paths/braces';
import { type Dialect, UNREAD } from './command';

export class Cursor {
  at = 0;

  constructor(
    readonly text: string,
    readonly dialect: Dialect,
  ) {}

  /** Empty at the end. */
  get next(): string {
    return this.text.charAt(this.at);
  }

  /** Consumes what the sticky `pattern` matches here. */
  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    this.at += match?.[0].length ?? 0;
    return match;
  }
}

export interface Scope {
  valueOf(variable: string): string;
  /** Reads commands up to `)` or the end, and gives what they print. */
  outputOf(cursor: Cursor): string;
}

const SYNTAX = {
  posix: {
    ends: ' \t\r\n;&|()<>',
    plain: /[^\s"'`$\\;&|()<>]+|[^]/y,
    escape: /\\([^])/y,
    single: /'([^']*)'?/y,
    plainInQuotes: /[^"`$\\]+|[^]/y,
    escapeInQuotes: /\\(["`$\\\n])/y,
    variable: /\$(?:([A-Za-z_]\w*|[\d$?!#@*])|\{(\w+)(?::?[-?][^}$`]*)?\})/y,
  },
  powershell: {
    ends: ' \t\r\n;&|(){}<>,',
    plain: /[^\s"'`$@;&|(){}<>,]+|[^]/y,
    escape: /`([^])/y,
    single: /'([^']*(?:''[^']*)*)'?/y,
    plainInQuotes: /[^"`$]+|[^]/y,
    escapeInQuotes: /[`"]((?<=`)[^]|")/y,
    variable: /\$(?:(?:env:)?(\w+)|\{(?:env:)?(\w+)\})/iy,
  },
};

/** Quotes take these their meaning. Until a word is finished, a quoted one is held as a Unicode noncharacter. */
const SPECIAL = ' \t\n*?[{},~';
const hide = (special: string) => String.fromCharCode(0xfdd0 + SPECIAL.indexOf(special));
const quoted = (text: string) => text.replace(/[ \t\n*?[{},~]/g, hide);

export const plainText = (word: string): string =>
  word.replace(/[\ufdd0-\ufdd9]/g, (hidden) => SPECIAL.charAt(hidden.charCodeAt(0) - 0xfdd0));

/** Give the result to `fieldsOf`, or to `plainText` where the shell neither splits it nor matches it with files. */
export function readWord(cursor: Cursor, scope: Scope): string {
  const { ends, plain, escape, single } = SYNTAX[cursor.dialect];
  const isPosix = cursor.dialect === 'posix';
  let word = '';
  while (!ends.includes(cursor.next)) {
    const literal =
      cursor.take(single)?.[1]?.replaceAll("''", "'") ??
      cursor.take(escape)?.[1]?.replace('\n', '') ??
      (isPosix ? readEscapedString(cursor) : cursor.take(/@(['"])\r?\n([^]*?)(?:\r?\n\1@|$)/y)?.[2]) ??
      (cursor.take(/"/y) && readQuoted(cursor, scope, '"'));
    const value = literal ?? readExpansion(cursor, scope);
    if (value === undefined) word += cursor.take(plain)?.[0] ?? '';
    else word += literal === undefined && isPosix ? value.replace(/[{},~]/g, hide) : quoted(value);
  }
  return word.replace(/^~(?=[\\/]|$)/, () => quoted(scope.valueOf('HOME')));
}

const readEscapedString = (cursor: Cursor) =>
  cursor
    .take(/\$'([^'\\]*(?:\\[^][^'\\]*)*)'?/y)?.[1]
    ?.replace(/\\([^])/g, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);

/** Reads text in which only expansions count, up to `closer` or the end. */
export function readQuoted(cursor: Cursor, scope: Scope, closer?: '"'): string {
  const { plainInQuotes, escapeInQuotes } = SYNTAX[cursor.dialect];
  let text = '';
  while (cursor.next !== '') {
    const escaped = cursor.take(escapeInQuotes)?.[1]?.replace('\n', '');
    if (escaped === undefined && cursor.next === closer) break;
    text += escaped ?? readExpansion(cursor, scope) ?? cursor.take(plainInQuotes)?.[0] ?? '';
  }
  cursor.take(/[^]/y);
  return text;
}

function readExpansion(cursor: Cursor, scope: Scope): string | undefined {
  const variable = cursor.take(SYNTAX[cursor.dialect].variable);
  if (variable) return scope.valueOf(variable[1] ?? variable[2] ?? '');
  if (cursor.take(ARITHMETIC)) return UNREAD;
  if (cursor.take(/\$\(/y)) return scope.outputOf(cursor);
  if (cursor.dialect !== 'posix') return undefined;
  const inner = cursor.take(/\$\{([^}]*)\}?/y)?.[1];
  if (inner !== undefined) {
    // Its value is unknown, but the commands in it run.
    readQuoted(new Cursor(inner.replaceAll('${', ''), 'posix'), scope);
    return UNREAD;
  }
  const commands = cursor.take(/`([^`\\]*(?:\\[^][^`\\]*)*)`?/y)?.[1]?.replace(/\\([`$\\])/g, '$1');
  return commands === undefined ? undefined : scope.outputOf(new Cursor(commands, 'posix'));
}

/** In `((…))`, a `>` is no redirection. */
export const ARITHMETIC = /\$?\(\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)\)/y;

/** The arguments that a word becomes. */
export function fieldsOf(word: string): { text: string; hasWildcard: boolean }[] {
  return (expandBraces(word) ?? [UNREAD])
    .flatMap((choice) => (/[ \t\n]/.test(choice) ? (choice.match(/[^ \t\n]+/g) ?? []) : choice))
    .map((field) => ({ text: plainText(field), hasWildcard: /[*?]|\[[^[]+\]/.test(field) }));
}
