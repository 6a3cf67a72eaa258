/** One program that a shell line starts. */
export interface ShellCommand {
  /** The program's name, without folder or extension. */
  readonly program: string;
  readonly args: readonly string[];
  /** The arguments of the `cd` commands that are in force, in order. */
  readonly directories: readonly string[];
  /** The files into which its output is sent. A redirection that stands alone has no program. */
  readonly outputs?: readonly string[];
}

const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash', 'ksh', 'fish', 'pwsh', 'powershell', 'cmd']);
const CHANGE_DIRECTORY = new Set(['cd', 'pushd', 'set-location']);
const KEYWORD = /^(?:[!{]|if|then|else|elif|do|while|until|[A-Za-z_]\w*=.*)$/s;
const WRAPPER = /^(?:env|sudo|command|exec|time|timeout|nice|nohup|xargs)$/;
const MAX_DEPTH = 32;
/** Each `cd` copies the list of those before it. */
const MAX_DIRECTORIES = 256;

/**
 * Lists the programs that a line of POSIX shell or PowerShell starts, through chains, substitutions, wrappers and
 * `bash -c`. Quoted text, comments and here-documents are data. Nothing is expanded, so this reads what an agent
 * ordinarily types and not all that a shell can do.
 */
export function shellCommands(line: string): ShellCommand[] {
  const found: ShellCommand[] = [];
  readList({ text: line, at: 0, found }, [], 0);
  return found;
}

interface ShellReader {
  readonly text: string;
  at: number;
  readonly found: ShellCommand[];
}

/** Reads commands up to `closer`. A `cd` holds to the end of the list, as in a subshell. */
function readList(reader: ShellReader, outer: readonly string[], depth: number, closer?: string): void {
  if (depth > MAX_DEPTH) return;
  const { text } = reader;
  let directories = outer;
  let words: string[] = [];
  let delimiters: string[] = [];
  let outputs: string[] = [];
  const endCommand = () => {
    const [from, before] = [directories, reader.found.length];
    directories = addCommand(reader, words, directories, depth);
    const own = reader.found.length === before + 1 && outputs.length > 0 ? reader.found.pop() : undefined;
    if (outputs.length > 0) reader.found.push({ program: '', args: [], directories: from, ...own, outputs });
    [words, outputs] = [[], []];
  };

  while (take(reader, /(?:[ \t\r]+|\\\r?\n|#.*)*/y) !== undefined && reader.at < text.length) {
    if (text[reader.at] === closer) {
      reader.at++;
      break;
    }
    const redirection = take(reader, /(?:\d|&)?(?:<<<|<<-?|[<>]+[&|]?)(?!\()[ \t]*/y);
    if (redirection) {
      const target = readWord(reader, directories, depth, closer);
      if (/^<<(?!<)/.test(redirection)) delimiters.push(target);
      else if (/>(?![>&])/.test(redirection) && !/>&/.test(redirection)) outputs.push(target);
    } else if (take(reader, /[<>]?\(/y)) {
      readList(reader, directories, depth + 1, ')');
    } else if (take(reader, /\n/y)) {
      endCommand();
      for (const delimiter of delimiters) {
        while (reader.at < text.length && take(reader, /[^\n]*\n?/y)?.trim() !== delimiter);
      }
      delimiters = [];
    } else if (take(reader, /[;&|)]/y)) {
      endCommand();
    } else {
      words.push(readWord(reader, directories, depth, closer));
    }
  }
  endCommand();
}

function readWord(reader: ShellReader, directories: readonly string[], depth: number, closer?: string): string {
  let word = '';
  let quoted = false;
  while (reader.at < reader.text.length) {
    const next = reader.text.charAt(reader.at);
    if (!quoted && (next === closer || ' \t\r\n;&|()<>'.includes(next))) break;
    if (take(reader, /"/y)) {
      quoted = !quoted;
    } else if (take(reader, /\$\(|`/y)) {
      readList(reader, directories, depth + 1, next === '`' ? '`' : ')');
      word += '$';
    } else if (!quoted && take(reader, /'/y)) {
      word += take(reader, /[^']*/y) ?? '';
      reader.at++;
    } else {
      // A backslash before an ordinary character stays, since it may separate the folders of a Windows path.
      word += take(reader, /\\[ "'`$\\;&|()<>#]/y)?.[1] ?? take(reader, /[^\s"'`$\\;&|()<>]+|./sy) ?? '';
    }
  }
  return word;
}

/** Returns the directories in force after the command. */
function addCommand(
  reader: ShellReader,
  words: string[],
  directories: readonly string[],
  depth: number,
): readonly string[] {
  let wrapped = false;
  const start = words.findIndex((word) => {
    wrapped ||= WRAPPER.test(word);
    return !(KEYWORD.test(word) || WRAPPER.test(word) || (wrapped && /^[-\d]/.test(word)));
  });
  const name = words[start];
  if (name === undefined) return directories;
  const program = name.replace(/^.*[\\/]|\.(?:exe|cmd)$/gis, '').toLowerCase();
  const args = words.slice(start + 1);

  if (CHANGE_DIRECTORY.has(program)) return [...directories.slice(-MAX_DIRECTORIES), args.at(-1) ?? '~'];
  const flag = SHELLS.has(program) ? args.findIndex((arg) => /^(?:-[a-z]*c|-command|\/c)$/i.test(arg)) : -1;
  if (flag >= 0 || program === 'eval') {
    readList({ text: args.slice(flag + 1).join(' '), at: 0, found: reader.found }, directories, depth + 1);
  } else {
    reader.found.push({ program, args, directories });
  }
  return directories;
}

/** Consumes what the sticky `pattern` matches at the reader's place. */
function take(reader: ShellReader, pattern: RegExp): string | undefined {
  pattern.lastIndex = reader.at;
  const match = pattern.exec(reader.text)?.[0];
  if (match) reader.at += match.length;
  return match;
}
