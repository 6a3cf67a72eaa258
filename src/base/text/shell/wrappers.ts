// Programs that start other programs.
import { type Dialect, UNREAD } from './command';

/** Each with its options whose value is the next argument. */
const WRAPPERS = new Map(
  Object.entries({
    builtin: undefined,
    bunx: /^(-p|--package)$/,
    command: undefined,
    doas: /^-[uC]$/,
    env: /^(-[uC]|--unset|--chdir)$/,
    exec: /^-a$/,
    ionice: /^-[cn]$/,
    nice: /^(-n|--adjustment)$/,
    nohup: undefined,
    npx: /^(-p|--package)$/,
    pnpx: undefined,
    setsid: undefined,
    stdbuf: /^-[ioe]$/,
    sudo: /^(-[ugCDhp]|--user|--group|--chdir)$/,
    time: /^-[fo]$/,
    timeout: /^(-[sk]|--signal|--kill-after)$/,
    uvx: /^--(from|with)$/,
    xargs: /^(-[IJnPdLsaE]|--(max-args|max-procs|delimiter|arg-file))$/,
  }),
);

export const ASSIGNMENT = /^([A-Za-z_]\w*)(\+?)=([^]*)/;

export interface Wrapped {
  words: string[];
  /** Where the wrapper goes first. */
  folder?: string;
}

/** The command that a wrapper starts. Undefined where the program is none. */
export function wrappedBy(program: string, args: readonly string[]): Wrapped | undefined {
  if (!WRAPPERS.has(program) || (program === 'command' && /^-[vV]$/.test(args[0] ?? ''))) return undefined;
  const options: string[] = [];
  let at = 0;
  for (let arg = args[at]; arg?.startsWith('-'); arg = args[++at])
    options.push(WRAPPERS.get(program)?.test(arg) ? arg + (args[++at] ?? '') : arg);
  const valueOf = (name: RegExp) => options.find((option) => name.test(option))?.replace(name, '');
  const words = args.slice(program === 'timeout' ? at + 1 : at);
  if (program !== 'xargs') return { words, folder: valueOf(program === 'env' ? /^(-C|--chdir=?)/ : /^(-D|--chdir=?)/) };
  const placeholder = valueOf(/^(-[IJi]|--replace=?)/);
  return { words: placeholder === undefined ? [...words, UNREAD] : withUnread(words, placeholder || '{}') };
}

/** The commands that a search runs for what it finds. */
export function runByFind(program: string, args: readonly string[]): string[][] {
  if (program !== 'find' && program !== 'fd') return [];
  const commands: string[][] = [];
  let words: string[] | undefined;
  for (const arg of args) {
    if (arg === ';' || arg === '+') words = undefined;
    else if (words) words.push(arg);
    else if (/^(-exec(dir)?|-ok|-[xX]|--exec(-batch)?)$/.test(arg)) commands.push((words = []));
  }
  return commands.map((found) =>
    withUnread(program === 'fd' && !found.includes('{}') ? [...found, '{}'] : found, '{}'),
  );
}

const withUnread = (words: readonly string[], placeholder: string) =>
  words.map((word) => word.replaceAll(placeholder, UNREAD));

export interface Script {
  text: string;
  dialect: Dialect;
}

/** The text that another shell is given to run. `input` is its here-document. */
export function scriptOf(program: string, args: readonly string[], input: string | undefined): Script | undefined {
  if (/^(pwsh|powershell|cmd)$/.test(program)) {
    const flag = args.findIndex((arg) => /^(-c|-command|\/+c)$/i.test(arg));
    return flag < 0 ? undefined : { text: args.slice(flag + 1).join(' '), dialect: 'powershell' };
  }
  if (!/^(ba|z|da|k|fi|)sh$/.test(program)) return undefined;
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  const runsFile = args.some((arg) => !arg.startsWith('-'));
  const text = flag >= 0 ? args.slice(flag + 1).find((arg) => !arg.startsWith('-')) : runsFile ? undefined : input;
  return text === undefined ? undefined : { text, dialect: 'posix' };
}
