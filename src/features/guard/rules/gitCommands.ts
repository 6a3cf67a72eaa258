import type { ShellCommand } from '../../../base/text/shell';

/** A git command that takes whatever uncommitted work lies in its reach, whoever did that work. */
export interface GitSweep {
  /** Such as `git reset --hard`. */
  readonly name: string;
  readonly effect: 'stash' | 'discard' | 'switch' | 'stage' | 'commit';
  /** Where it runs: the arguments of `cd` and `git -C`, in order. */
  readonly directories: readonly string[];
  /** Its reach, from that directory. `:/` is the whole tree. */
  readonly pathspecs: readonly string[];
}

/** Says what `command` would sweep up, if anything. `isPath` tells `git checkout FILE` from `git checkout BRANCH`. */
export function gitSweep(
  command: ShellCommand,
  isPath: (directories: readonly string[], name: string) => boolean,
): GitSweep | undefined {
  if (command.program !== 'git') return undefined;
  const args = [...command.args];
  const directories = [...command.directories];
  while (args[0]?.startsWith('-')) {
    const option = args.shift() ?? '';
    const value = /^(?:-[Cc]|--(?:git-dir|work-tree|namespace))$/.test(option) ? args.shift() : undefined;
    if (value && (option === '-C' || option === '--work-tree')) directories.push(value);
  }
  const subcommand = args.shift() ?? '';
  const parsed = parseArguments(args, TAKES_VALUE.get(subcommand));
  if (parsed.has('-h', '--help', '--dry-run')) return undefined;
  const sweep = reach(subcommand, parsed, (name) => isPath(directories, name));
  if (!sweep?.pathspecs.length) return undefined;
  return { ...sweep, name: `git ${sweep.name ?? subcommand}`, directories };
}

const WHOLE_TREE = [':/'];

function reach(
  subcommand: string,
  { has, operands, afterDashes }: Arguments,
  isPath: (name: string) => boolean,
): (Pick<GitSweep, 'effect' | 'pathspecs'> & { name?: string }) | undefined {
  const paths = [...operands, ...afterDashes];
  const pathsOr = (otherwise: string[]) => (paths.length > 0 ? paths : otherwise);
  switch (subcommand) {
    case 'stash': {
      const [verb = 'push', ...rest] = operands;
      if (verb !== 'push' && verb !== 'save') return undefined;
      const named = verb === 'push' ? [...rest, ...afterDashes] : [];
      return { effect: 'stash', pathspecs: named.length > 0 ? named : WHOLE_TREE };
    }
    case 'pull':
    case 'merge':
    case 'rebase':
      if (!has('--autostash')) return undefined;
      return { name: `${subcommand} --autostash`, effect: 'stash', pathspecs: WHOLE_TREE };
    case 'reset': {
      const mode = ['--hard', '--merge', '--keep'].find((flag) => has(flag));
      return mode ? { name: `reset ${mode}`, effect: 'discard', pathspecs: WHOLE_TREE } : undefined;
    }
    case 'checkout':
    case 'switch': {
      if (afterDashes.length > 0) return { effect: 'discard', pathspecs: afterDashes };
      const [first, ...rest] = operands;
      if (subcommand === 'checkout' && first !== undefined) {
        if (/[*?]|^:/.test(first) || isPath(first)) return { effect: 'discard', pathspecs: operands };
        if (rest.length > 0) return { effect: 'discard', pathspecs: rest };
      }
      if (has('-f', '--force', '--discard-changes')) return { effect: 'discard', pathspecs: WHOLE_TREE };
      // A new branch at the current commit leaves every file as it is.
      return first === undefined || first === 'HEAD' ? undefined : { effect: 'switch', pathspecs: WHOLE_TREE };
    }
    case 'restore':
      return has('-S', '--staged') && !has('-W', '--worktree') ? undefined : { effect: 'discard', pathspecs: paths };
    case 'clean':
      return has('-n') ? undefined : { effect: 'discard', pathspecs: pathsOr(['.']) };
    case 'rm':
      return has('-n', '--cached') ? undefined : { effect: 'discard', pathspecs: paths };
    case 'add':
    case 'stage':
      if (has('-n')) return undefined;
      return { effect: 'stage', pathspecs: pathsOr(has('-A', '--all', '-u', '--update') ? WHOLE_TREE : []) };
    case 'commit':
      if (has('-a', '--all')) return { name: 'commit -a', effect: 'commit', pathspecs: WHOLE_TREE };
      return { effect: 'commit', pathspecs: paths };
    default:
      return undefined;
  }
}

/** The options whose value is the next argument, which is then neither an option nor a path. */
const TAKES_VALUE = new Map([
  ['stash', /^(?:-m|--message)$/],
  ['checkout', /^(?:-[bB]|--orphan)$/],
  ['switch', /^(?:-[cC]|--create|--force-create)$/],
  ['restore', /^(?:-s|--source)$/],
  ['clean', /^(?:-e|--exclude)$/],
  ['commit', /^(?:-[mFCct]|--(?:message|file|author|date|fixup|squash|trailer|template|cleanup|re\w+-message))$/],
]);

interface Arguments {
  readonly has: (...options: string[]) => boolean;
  readonly operands: string[];
  readonly afterDashes: string[];
}

function parseArguments(args: readonly string[], takesValue?: RegExp): Arguments {
  const options = new Set<string>();
  const operands: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined && arg !== '--'; arg = rest.shift()) {
    if (!/^-./.test(arg)) {
      operands.push(arg);
      continue;
    }
    const cluster = arg.startsWith('--') ? [arg] : Array.from(arg.slice(1), (letter) => `-${letter}`);
    const valued = cluster.findIndex((option) => takesValue?.test(option));
    for (const option of valued < 0 ? cluster : cluster.slice(0, valued + 1)) options.add(option);
    if (valued === cluster.length - 1) rest.shift();
  }
  return { has: (...names) => names.some((name) => options.has(name)), operands, afterDashes: rest };
}
