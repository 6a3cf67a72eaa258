// What each git command takes. One whose target cannot be read reaches the whole tree.
import { isRead, UNREAD } from '../../../base/text/shell/command';
import { allOperands } from './arguments';
import { removal } from './fileThreats';
import type { GitCall } from './gitCall';
import type { Surroundings, Sweep, Threat } from './threat';

/** `start` is where the line starts, which stands in for a folder that cannot be read. */
export function gitThreats(call: GitCall, start: string, around: Surroundings): Threat[] {
  const read = READERS.get(call.subcommand);
  if (!read || call.has('-h', '--help', '--dry-run')) return [];
  const threats = read(new Reading(call, start, around));
  return threats.filter(({ effect }) => !call.isApart || effect === 'discard');
}

class Reading {
  readonly folder: string;
  readonly name: string;

  constructor(
    readonly call: GitCall,
    start: string,
    readonly around: Surroundings,
  ) {
    this.folder = isRead(call.folder) ? call.folder : start;
    this.name = `git ${call.subcommand}`;
  }

  /** Without pathspecs, of the whole tree. */
  sweep(effect: Sweep['effect'], takes: Sweep['takes'], pathspecs: readonly string[] = [], flag?: string): Sweep {
    const { call, folder, around } = this;
    const root = around.rootOf(folder);
    const name = flag === undefined ? this.name : `${this.name} ${flag}`;
    if (pathspecs.length === 0 || ![call.folder, ...pathspecs].every(isRead) || call.has('--pathspec-from-file'))
      return { name, folder, effect, takes, paths: [root] };
    const included = pathspecs.filter((pathspec) => !/^:([!^]|\([^)]*exclude)/.test(pathspec));
    const paths = (included.length > 0 ? included : ['.']).map((pathspec) => {
      const [, top, rest = ''] = /^(:\/|:\(top\))?([^]*)$/.exec(pathspec) ?? [];
      // Git's wildcards and magic reach to any depth, from the folder where they start.
      return rest.startsWith(':') ? root : around.resolve(top ? root : folder, rest.replace(/[^/]*[*?[][^]*$/, ''));
    });
    const isPlain = pathspecs.every((pathspec) => !/^:|[*?[]/.test(pathspec));
    return { name, folder, effect, takes, paths, exactly: isPlain ? undefined : { by: 'pathspecs', args: pathspecs } };
  }

  /** As `sweep`, for a command that does nothing without pathspecs. */
  sweepOf(effect: Sweep['effect'], takes: Sweep['takes']): Sweep[] {
    const pathspecs = allOperands(this.call);
    return pathspecs.length > 0 || this.call.has('--pathspec-from-file') ? [this.sweep(effect, takes, pathspecs)] : [];
  }

  switchTo(target: string, isNew = false, base?: string): Sweep {
    const branch = [target, base ?? target].every((name) => isRead(name) && /^\w/.test(name))
      ? { name: target, isNew, base }
      : undefined;
    return { ...this.sweep('switch', 'all'), branch };
  }

  /** Moves `tip` back to `base`. With a base that cannot be read, past all that was not pushed. */
  rewind(tip: string, base: string, flag = ''): Threat[] {
    const revisions = [tip, ...(isRead(base) ? [`^${base}`] : ['--not', '--remotes'])];
    return isRead(tip)
      ? [{ name: `${this.name} ${flag}`.trim(), folder: this.folder, effect: 'rewind', revisions }]
      : [];
  }
}

function stash(reading: Reading): Threat[] {
  const { call, folder } = reading;
  const { has, operands, afterDashes = [] } = call;
  const [verb = 'push', ...rest] = operands;
  if (verb === 'push' || verb === 'save') {
    const takes = has('-u', '--include-untracked', '-a', '--all')
      ? 'all'
      : has('-S', '--staged')
        ? 'staged'
        : 'tracked';
    return [reading.sweep('stash', takes, verb === 'push' ? [...rest, ...afterDashes] : [])];
  }
  if (!['pop', 'drop', 'clear', 'branch'].includes(verb)) return [];
  const named = rest[verb === 'branch' ? 1 : 0] ?? '0';
  const number = /^(?:stash@\{)?(\d+)\}?$/.exec(named)?.[1];
  const entry = verb === 'clear' || number === undefined ? undefined : Number(number);
  const unstash: Threat = { name: `git stash ${verb}`, folder, effect: 'unstash', verb, entry };
  return verb === 'branch' ? [unstash, reading.switchTo(UNREAD)] : [unstash];
}

function reset(reading: Reading): Threat[] {
  const { call, folder, around } = reading;
  const [first = 'HEAD', ...rest] = call.operands;
  const mode = ['--hard', '--merge', '--keep', '--soft'].find((flag) => call.has(flag));
  if (mode === undefined) {
    const isPath = !call.afterDashes && isRead(first) && around.meaningOf(folder, first) === 'path';
    const pathspecs = [...(isPath ? [first] : []), ...rest, ...(call.afterDashes ?? [])];
    return [
      ...(pathspecs.length > 0 ? [] : reading.rewind('HEAD', first)),
      reading.sweep('unstage', 'staged', pathspecs),
    ];
  }
  const takes = mode === '--hard' ? 'tracked' : 'stagedFiles';
  const gently = mode === '--hard' && first !== 'HEAD' && isRead(first) ? ['reset', '--keep', first] : undefined;
  return [
    ...(mode === '--soft' ? [] : [{ ...reading.sweep('discard', takes, [], mode), gently }]),
    ...reading.rewind('HEAD', first, mode),
  ];
}

function checkout(reading: Reading): Threat[] {
  const { call, folder, around } = reading;
  const { has, valuesOf, operands, afterDashes = [], subcommand } = call;
  const [first, ...rest] = operands;
  const [created] = valuesOf('-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan');
  const meaning = first === undefined ? 'current' : isRead(first) ? around.meaningOf(folder, first) : undefined;
  const forced = has('-f', '--force', '--discard-changes') ? [reading.sweep('discard', 'tracked', [], '--force')] : [];
  if (created !== undefined) return [reading.switchTo(created, true, first), ...forced];
  if (subcommand === 'checkout') {
    const side = (['--ours', '--theirs'] as const).find((flag) => has(flag));
    const fromIndex = first === undefined || (meaning === 'path' && afterDashes.length === 0);
    const pathspecs = [...(fromIndex ? operands : rest), ...afterDashes];
    if (pathspecs.length > 0 || has('-p', '--patch', '--pathspec-from-file'))
      return [
        {
          ...reading.sweep('discard', fromIndex ? 'unstaged' : 'tracked', pathspecs),
          forConflicts: side && ['checkout', side],
        },
      ];
    if (meaning === undefined) return [reading.switchTo(UNREAD), reading.sweep('discard', 'tracked')];
  }
  return meaning === 'current' && !has('-d', '--detach') ? forced : [reading.switchTo(first ?? UNREAD), ...forced];
}

function restore(reading: Reading): Threat[] {
  const { has } = reading.call;
  if (has('-S', '--staged') && !has('-W', '--worktree')) return reading.sweepOf('unstage', 'staged');
  return reading.sweepOf('discard', has('-S', '--staged', '-s', '--source') ? 'tracked' : 'unstaged');
}

function clean(reading: Reading): Threat[] {
  const { call, folder, around } = reading;
  if (call.has('-n')) return [];
  const pathspecs = allOperands(call);
  const sweep = reading.sweep('discard', 'all', pathspecs.length > 0 ? pathspecs : ['.']);
  const args = [
    ...['-d', '-x', '-X'].filter((flag) => call.has(flag)),
    ...call.valuesOf('-e', '--exclude').flatMap((pattern) => (isRead(pattern) ? `--exclude=${pattern}` : [])),
    ...([call.folder, ...pathspecs].every(isRead) ? ['--', ...pathspecs] : ['--', ':/']),
  ];
  // Only a second --force removes the worktrees and repositories inside this one.
  const isDoubled = (call.args.join(' ').match(/(?<=(^| )-[a-zA-Z]*)f|--force/g) ?? []).length > 1;
  const inside = isDoubled ? around.cleaned(folder, ['-ff', ...args]).filter((path) => around.isFolder(path)) : [];
  return [{ ...sweep, exactly: { by: 'clean', args } }, ...removal('git clean -ff', inside)];
}

function add(reading: Reading): Threat[] {
  const { has } = reading.call;
  if (has('-n', '-N', '--intent-to-add', '-p', '--patch', '-i', '--interactive', '-e', '--edit')) return [];
  const takes = has('-u', '--update') ? 'tracked' : 'all';
  return has('-A', '--all', '-u', '--update')
    ? [reading.sweep('stage', takes, allOperands(reading.call))]
    : reading.sweepOf('stage', takes);
}

function commit(reading: Reading): Threat[] {
  const { call, folder } = reading;
  const named = call.has('-a', '--all')
    ? [reading.sweep('commit', 'tracked', [], '-a')]
    : reading.sweepOf('commit', 'tracked');
  const takesStaged = call.has('-i', '--include') || (named.length === 0 && !call.has('-o', '--only'));
  const amend: Threat = {
    name: 'git commit --amend',
    folder,
    effect: 'rewind',
    revisions: ['-1', 'HEAD'],
    amends: true,
  };
  return [
    ...(call.has('--amend') ? [amend] : []),
    ...named,
    ...(takesStaged ? [reading.sweep('commit', 'staged')] : []),
  ];
}

/** Merges, rebases and the like, which put the tree back when they are given up. */
function operation(reading: Reading): Threat[] {
  const { call, folder, around } = reading;
  const { subcommand, has, operands } = call;
  const ending = ['--abort', '--skip'].find((flag) => has(flag));
  if (ending)
    return [
      { ...reading.sweep('discard', subcommand === 'rebase' ? 'tracked' : 'stagedFiles', [], ending), aborts: true },
    ];
  if (!['pull', 'merge', 'rebase'].includes(subcommand) || has('--continue', '--quit', '--no-autostash')) return [];
  const isSet = (setting: string) => around.isSet(folder, setting);
  const way = () =>
    subcommand !== 'pull'
      ? subcommand
      : has('-r', '--rebase') || (!has('--no-rebase') && isSet('pull.rebase'))
        ? 'rebase'
        : 'merge';
  const stashes = has('--autostash') || isSet(`${subcommand}.autoStash`) || isSet(`${way()}.autoStash`);
  const other = subcommand === 'rebase' && !has('--onto', '-x', '--exec', '-X', '-s') ? operands[1] : undefined;
  const moves = other !== undefined && (!isRead(other) || around.meaningOf(folder, other) !== 'current');
  return [
    ...(moves ? [reading.switchTo(other)] : []),
    ...(stashes ? [reading.sweep('stash', 'tracked', [], '--autostash')] : []),
  ];
}

function apply(reading: Reading): Threat[] {
  const { call } = reading;
  if (!call.has('-R', '--reverse') || call.has('--check', '--stat', '--numstat', '--cached')) return [];
  const patches = allOperands(call);
  const isNamed = patches.length > 0 && [call.folder, ...patches].every((word) => isRead(word) && word !== '-');
  return [
    { ...reading.sweep('discard', 'all', [], '-R'), exactly: isNamed ? { by: 'patches', args: patches } : undefined },
  ];
}

function worktree(reading: Reading): Threat[] {
  const { call, folder, around } = reading;
  const [verb, named = ''] = allOperands(call);
  if (verb !== 'remove' || !call.has('-f', '--force')) return [];
  // Git also takes the last names of a worktree's path.
  const isMeant = (root: string) =>
    !isRead(named) ||
    root === around.rootOf(around.resolve(folder, named)) ||
    root.replaceAll('\\', '/').endsWith(`/${named}`);
  return removal('git worktree remove --force', around.worktreesOf(folder).slice(1).filter(isMeant));
}

function branch(reading: Reading): Threat[] {
  const { has, operands } = reading.call;
  const [tip, base = 'HEAD'] = operands;
  if (has('-D') || (has('-d', '--delete') && has('-f', '--force')))
    return operands.flatMap((name) => reading.rewind(name, 'HEAD', '-D'));
  return has('-f', '--force') && tip !== undefined ? reading.rewind(tip, base, '--force') : [];
}

const READERS = new Map<string, (reading: Reading) => Threat[]>(
  Object.entries({
    add,
    am: operation,
    apply,
    bisect: (reading) =>
      /^(log|view|visualize|terms|help|reset)$/.test(reading.call.operands[0] ?? 'help')
        ? []
        : [reading.switchTo(UNREAD)],
    branch,
    checkout,
    'checkout-index': (reading) => {
      const { has } = reading.call;
      if (!has('-f', '--force') || has('--prefix', '--temp')) return [];
      return has('-a', '--all', '--stdin')
        ? [reading.sweep('discard', 'unstaged')]
        : reading.sweepOf('discard', 'unstaged');
    },
    'cherry-pick': operation,
    clean,
    commit,
    merge: operation,
    pull: operation,
    'read-tree': (reading) =>
      reading.call.has('-u') && reading.call.has('--reset') ? [reading.sweep('discard', 'tracked')] : [],
    rebase: operation,
    reset,
    restore,
    revert: operation,
    rm: (reading) =>
      reading.call.has('-n')
        ? []
        : reading
            .sweepOf(reading.call.has('--cached') ? 'unstage' : 'discard', 'tracked')
            .map((sweep) => ({ ...sweep, removes: true })),
    stage: add,
    stash,
    switch: checkout,
    worktree,
  } satisfies Record<string, (reading: Reading) => Threat[]>),
);
