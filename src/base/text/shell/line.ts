import { type Dialect, type ShellCommand, type ShellPlace, UNREAD } from './command';
import { startCommand } from './start';
import { ShellState } from './state';
import { ARITHMETIC, Cursor, fieldsOf, plainText, readQuoted, readWord, type Scope } from './words';
import { ASSIGNMENT } from './wrappers';

/**
 * Lists the programs that a line of POSIX shell or PowerShell may start, through chains, substitutions, wrappers and
 * `bash -c`. Quoted text, comments and here-documents are data. Every branch counts as taken, and a loop as run once.
 */
export function shellCommands(line: string, dialect: Dialect, cwd: string, place: ShellPlace): ShellCommand[] {
  const found: ShellCommand[] = [];
  new ListReader(new Cursor(line, dialect), new ShellState(place, cwd), found, 0).read();
  return found;
}

const MAX_DEPTH = 32;
const KEYWORD = /^(?:[!{}]|if|then|else|elif|fi|do|done|while|until|esac)$/;

/** Reads one list of commands, up to `)` or the end. */
class ListReader implements Scope {
  private words: string[] = [];
  private outputs: ShellCommand['outputs'][number][] = [];
  private input: string | undefined;
  /** Where the text goes on after the here-documents of this line. */
  private afterDocuments: number | undefined;
  private openCases = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly state: ShellState,
    private readonly found: ShellCommand[],
    private readonly depth: number,
  ) {}

  valueOf(variable: string): string {
    return this.state.valueOf(variable);
  }

  outputOf(cursor: Cursor): string {
    const before = this.found.length;
    this.readNested(cursor, this.state.fork(), true);
    const only = this.found.length === before + 1 ? this.found[before] : undefined;
    return only ? this.state.outputOf(only) : UNREAD;
  }

  private readNested(cursor: Cursor, state: ShellState, isInParentheses = false): void {
    if (this.depth < MAX_DEPTH) new ListReader(cursor, state, this.found, this.depth + 1).read(isInParentheses);
  }

  read(isInParentheses = false): void {
    const { cursor } = this;
    const isPosix = cursor.dialect === 'posix';
    let isPiped = false;
    for (;;) {
      while (cursor.take(isPosix ? /[ \t\r]+|\\\r?\n|#.*/y : /[ \t\r,]+|`\r?\n|<#[^]*?(?:#>|$)|#.*/y));

      if (this.readRedirection() || this.readParentheses() || this.readVariable()) continue;
      const separator = cursor.take(isPosix ? /&&|\|\||\|&|[;&|)\n]|$/y : /&&|\|\||[;&|){}\n]|$/y)?.[0];
      if (separator === undefined) {
        this.words.push(readWord(cursor, this));
        continue;
      }
      const first = this.words.find((word) => word === 'esac' || !KEYWORD.test(word));
      this.openCases += first === 'case' ? 1 : first === 'esac' ? -1 : 0;
      const isPattern = separator === ')' && this.openCases > 0;
      if (isPattern || first === 'case') this.words = [];
      const runsApart = isPosix && (isPiped || /^(\|&?|&)$/.test(separator));
      this.endCommand(runsApart ? this.state.fork() : this.state, separator);
      isPiped = /^\|&?$/.test(separator);
      if (separator === '\n') [cursor.at, this.afterDocuments] = [this.afterDocuments ?? cursor.at, undefined];
      if (separator === '' || (separator === ')' && isInParentheses && !isPattern)) return;
    }
  }

  private readRedirection(): boolean {
    const operator = this.cursor.take(/(\d|[&*])?(<<<|<<-?|[<>]+[&|]?)(?!\()[ \t]*/y)?.[2];
    if (operator === undefined) return false;
    const start = this.cursor.at;
    const target = plainText(readWord(this.cursor, this));
    if (operator === '<<<') this.input = `${target}\n`;
    else if (operator.startsWith('<<'))
      this.readDocument(target, target === this.cursor.text.slice(start, this.cursor.at));
    else if (operator.startsWith('>') && !(operator === '>&' && /^[\d-]$/.test(target)) && this.words[0] !== '[[')
      this.outputs.push({ path: target, appends: operator === '>>' });
    return true;
  }

  /** Its text starts on the next line. It `expands` unless the delimiter is quoted. */
  private readDocument(delimiter: string, expands: boolean): void {
    const body = new Cursor(this.cursor.text, 'posix');
    body.at = this.afterDocuments ?? this.cursor.at;
    if (this.afterDocuments === undefined) body.take(/[^\n]*\n?/y);
    const start = body.at;
    let end = start;
    while (body.next !== '' && body.take(/[^\n]*\n?/y)?.[0].replace(/^\t+|\r?\n$/g, '') !== delimiter) end = body.at;
    this.afterDocuments = body.at;
    const text = body.text.slice(start, end);
    this.input = expands && /[$`\\]/.test(text) ? readQuoted(new Cursor(text, 'posix'), this) : text;
  }

  private readParentheses(): boolean {
    if (this.cursor.take(ARITHMETIC)) this.words.push(UNREAD);
    else if (this.cursor.take(/\(\s*\)/y)) this.words = [];
    else if (this.cursor.take(/[<>@]?\(/y)) {
      const output = this.outputOf(this.cursor);
      if (this.words.some((word) => !KEYWORD.test(word))) this.words.push(output);
    } else return false;
    return true;
  }

  /** PowerShell's `$name = …`, whose right side is a text or a command. */
  private readVariable(): boolean {
    const isFirst = this.cursor.dialect === 'powershell' && this.words.length === 0;
    const name = isFirst ? this.cursor.take(/\$(?:env:)?(\w+)[ \t]*=[ \t]*/iy)?.[1] : undefined;
    if (name !== undefined)
      this.state.set(name, /["'@]/.test(this.cursor.next) ? plainText(readWord(this.cursor, this)) : UNREAD);
    return name !== undefined;
  }

  private endCommand(state: ShellState, separator: string): void {
    const { words, outputs, input } = this;
    [this.words, this.outputs, this.input] = [[], [], undefined];
    const skipped = words[0] === 'function' ? 2 : 0;
    const start = words.findIndex((word, index) => index >= skipped && !KEYWORD.test(word));
    const own = start < 0 ? [] : words.slice(start);
    const fields = own.flatMap((word) =>
      ASSIGNMENT.test(word) ? { text: plainText(word), hasWildcard: false } : fieldsOf(word),
    );
    startCommand(
      fields.map(({ text }) => text),
      state,
      {
        outputs,
        input,
        wildcards: fields.flatMap(({ text, hasWildcard }) => (hasWildcard ? text : [])),
        dialect: this.cursor.dialect,
        mayFail: this.found.length === 0 && (separator === ';' || separator === '\n'),
        add: (command) => this.found.push(command),
        readScript: ({ text, dialect }, inner) => this.readNested(new Cursor(text, dialect), inner),
      },
    );
  }
}
