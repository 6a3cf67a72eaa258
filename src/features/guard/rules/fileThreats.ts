// What commands that remove or overwrite files take. A target that cannot be read passes, and is checked afterwards.
import { isRead, type ShellCommand } from '../../../base/text/shell/command';
import { allOperands, type Arguments, parseArguments } from './arguments';
import type { Surroundings, Sweep } from './threat';

export function fileThreats(command: ShellCommand, around: Surroundings): Sweep[] {
  const { program, args, cwd, outputs, input } = command;
  const resolved = (words: readonly string[]) =>
    words
      .filter(Boolean)
      .map((word) => around.resolve(cwd, word))
      .filter(isRead);
  const leaves = input !== undefined && isRead(input) ? { text: input } : undefined;
  const redirected = resolved(outputs.flatMap(({ path, appends }) => (appends ? [] : path)));
  const threats = overwrite('">"', redirected, around, program === 'cat' && args.length === 0 ? leaves : undefined);

  const kind = KINDS.find(([names]) => names.test(program))?.[1];
  const parsed =
    kind &&
    parseArguments(
      withoutCmdletNames(args),
      kind === 'remove' ? undefined : /^(-[tsS]|--(target-directory|size|suffix))$/,
    );
  if (!parsed || parsed.has('--help', '--version')) return threats;
  const paths = resolved(allOperands(parsed));
  switch (kind) {
    case 'remove': {
      const isDeep = program === 'rimraf' || parsed.has('-r', '-R', '--recursive');
      // All that is uncommitted is lost with the repository, the journal too.
      const removed = paths
        .filter((path) => isDeep || !around.isFolder(path))
        .map((path) => path.replace(/[\\/]\.git$/, ''));
      return [...threats, ...removal(program, removed)];
    }
    case 'write':
      if (parsed.has('-a', '--append') || (program === 'new-item' && !parsed.has('-f'))) return threats;
      return [
        ...threats,
        ...overwrite(program, /^(tee|truncate)$/.test(program) ? paths : paths.slice(0, 1), around, leaves),
      ];
    default:
      return [
        ...threats,
        ...(parsed.has('-n', '--no-clobber') ? [] : transfer(command, parsed, kind === 'move', around)),
      ];
  }
}

const KINDS = [
  [/^(rm|unlink|shred|rimraf|trash|remove-item|ri|del|erase|rd|rmdir)$/, 'remove'],
  [/^(tee|truncate|set-content|clear-content|out-file|new-item)$/, 'write'],
  [/^(mv|move-item|move)$/, 'move'],
  [/^(cp|copy-item|copy)$/, 'copy'],
] as const;

export const actsOnFiles = (program: string): boolean => KINDS.some(([names]) => names.test(program));

/** Removes files, and folders with all that is in them, whichever worktree that is. */
export const removal = (name: string, paths: readonly string[]): Sweep[] =>
  paths.length > 0 ? [{ name, effect: 'discard', takes: 'all', paths, removes: true }] : [];

function overwrite(name: string, targets: readonly string[], around: Surroundings, leaves?: Sweep['leaves']): Sweep[] {
  const paths = targets.filter((path) => !around.isFolder(path));
  return paths.length > 0 ? [{ name, effect: 'overwrite', takes: 'all', paths, leaves }] : [];
}

/** A copy or a move takes what it lands on. A move inside the worktree keeps its lines' writers. */
function transfer({ program, cwd }: ShellCommand, parsed: Arguments, moves: boolean, around: Surroundings): Sweep[] {
  const sources = allOperands(parsed);
  const destination = around.resolve(cwd, parsed.valuesOf('-t', '--target-directory')[0] ?? sources.pop() ?? '');
  if (!isRead(destination)) return [];
  const goesInto = around.isFolder(destination) && !parsed.has('-T', '--no-target-directory');
  return sources.flatMap((word) => {
    const source = around.resolve(cwd, word);
    const target = goesInto ? around.resolve(destination, /([^\\/]*)[\\/]*$/.exec(word)?.[1] ?? '') : destination;
    if (!isRead(source)) return isRead(target) ? overwrite(program, [target], around) : [];
    const landed = around.isFolder(source)
      ? overwrite(
          program,
          around.isFolder(target) ? around.filesAt(source).map((file) => target + file.slice(source.length)) : [],
          around,
        )
      : overwrite(program, [target], around, { copyOf: source });
    return [...landed, ...removal(program, moves && around.rootOf(source) !== around.rootOf(target) ? [source] : [])];
  });
}

const SWITCHES: Record<string, string[] | undefined> = {
  '-recurse': ['-r'],
  '/s': ['-r'],
  '-append': ['-a'],
  '-whatif': ['--help'],
  '-noclobber': ['-n'],
  '-force': ['-f'],
  '-nonewline': [],
  '-path': [],
  '-literalpath': [],
  '-filepath': [],
};

/** The parameters of PowerShell's cmdlets and of cmd.exe, as the POSIX programs spell them. */
function withoutCmdletNames(given: readonly string[]): string[] {
  const args = given.flatMap((arg) => /^(-(?:path|literalpath|destination)):(.+)/i.exec(arg)?.slice(1) ?? arg);
  const words: string[] = [];
  const destination: string[] = [];
  for (let [at, arg] = [0, args[0]]; arg !== undefined; arg = args[++at]) {
    // These narrow it in ways that only a run would show.
    if (/^-(filter|include|exclude)$/i.test(arg)) return [];
    if (/^-destination$/i.test(arg)) destination.push(args[++at] ?? '');
    else if (/^-(value|encoding|erroraction|itemtype)$/i.test(arg)) at++;
    else words.push(...((/^[-/]/.test(arg) ? SWITCHES[arg.toLowerCase()] : undefined) ?? [arg]));
  }
  return [...words, ...destination];
}
