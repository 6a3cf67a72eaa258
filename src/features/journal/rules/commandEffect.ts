// What a shell line may do to files, as far as its words tell.
import type { ShellCommand } from '../../../base/text/shell/command';
import { isProjectFile, type ProjectFile, projectFilesOf } from './packageManagers';

/** A path as the command spells it, from where it runs. It may hold wildcards. */
export interface NamedPath {
  cwd: string;
  path: string;
  /** Beneath it, it also names every file, or those that are new. A package manager looks further for its files. */
  reach?: 'all' | 'new' | ProjectFile['reach'];
}

export interface CommandEffect {
  /** False when every command in it only reads. */
  writes: boolean;
  /** Git rewrites files in it, which makes nobody their writer. */
  byGit: boolean;
  named: NamedPath[];
  /** Git may put changes into the index in it. */
  stages: boolean;
  /** What it adds to git's history. */
  makes: ('commit' | 'stash')[];
}

const words = (text: string) => new Set(text.split(' '));

const READS = words(
  '[ [[ ag apply_patch applypatch awk basename cat cmp column comm cut date df diff dir dirname done du echo esac exit export false fd fi file find for get-childitem get-content grep head hostname id jq kill less ls md5sum mkdir more nl od pgrep printenv printf ps pwd read readlink realpath rg sed select-string seq set sha256sum sleep sort stat tail test tr tree true type uname uniq unset wait wc which whoami write-output xxd',
);
const GIT_READS = words(
  'add blame branch cat-file check-ignore config describe diff fetch for-each-ref grep log ls-files ls-remote ls-tree merge-base push reflog remote rev-list rev-parse shortlog show show-ref status symbolic-ref tag version',
);
const GIT_REWRITES = words(
  'am bisect checkout checkout-index cherry-pick clean merge pull read-tree rebase reset restore revert stash switch',
);
/** Remit's other commands note what they write themselves. */
const REMIT_RUNS_OTHERS = words('deliver exclusive run');
const GIT_STAGES = words('add apply commit mv reset rm stage update-index');
const GIT_COMMITS = words('am cherry-pick commit merge revert');
const FORMATTERS = words(
  'autopep8 biome black clang-format dprint eslint gofmt goimports isort prettier ruff rustfmt shfmt',
);

export function commandEffect(commands: readonly ShellCommand[]): CommandEffect {
  const effects = commands.map((command) => {
    const redirected = command.outputs.map(({ path }) => path).filter((path) => !/^(\/dev\/|nul$|\$null$)/i.test(path));
    const effect = effectOf(command);
    const named = [...(effect.named ?? []), ...redirected.map((path) => ({ path }))];
    return {
      ...effect,
      writes: effect.writes === true || effect.byGit === true || named.length > 0,
      named: named.map((path) => ({ cwd: command.cwd, ...path })),
    };
  });
  const writes = effects.some((effect) => effect.writes);
  const makes = effects.flatMap((effect) => effect.makes ?? []);
  // A commit's hooks may do anything to the files, and nobody wrote what they do.
  return {
    writes: writes || makes.length > 0,
    byGit: effects.some(({ byGit }) => byGit) || (!writes && makes.length > 0),
    stages: commands.some(({ program, args }) => program === 'git' && args.some((arg) => GIT_STAGES.has(arg))),
    makes,
    named: effects.flatMap(({ named }) => named),
  };
}

type Effect = Partial<Omit<CommandEffect, 'named'>> & { named?: Omit<NamedPath, 'cwd'>[] };

function effectOf({ program, args }: Pick<ShellCommand, 'program' | 'args'>): Effect {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const has = (option: RegExp) => args.some((arg) => option.test(arg));
  const naming = (reach?: 'all') => ({ writes: true, named: operands.map((path) => ({ path, reach })) });

  if (FORMATTERS.has(program)) return has(/^--(check|diff|list-different)$/) ? {} : naming();
  switch (program) {
    case 'git':
      return gitEffect(args);
    case 'remit':
      return {
        writes: operands.some((word) => REMIT_RUNS_OTHERS.has(word)),
        byGit: operands.includes('git') && operands.some((word) => GIT_REWRITES.has(word)),
      };
    case 'sed':
    case 'perl':
      return has(/^(-[a-zA-Z]*i|--in-place)/) ? naming() : { writes: program === 'perl' };
    case 'find':
    case 'fd':
      return { writes: has(/^-(delete|exec|ok|fprint|x$|X$|-exec)/) };
    case 'sort':
    case 'awk':
      return { writes: has(/^-[oi]$|^--output|>/) };
    case 'tee':
    case 'touch':
    case 'truncate':
    case 'unlink':
    case 'set-content':
    case 'add-content':
    case 'out-file':
      return naming();
    case 'rm':
    case 'chmod':
    case 'remove-item':
      return naming('all');
    case 'mv':
    case 'cp':
    case 'ln':
    case 'move-item':
    case 'copy-item':
      return { writes: true, named: copied(operands, /^m/.test(program)) };
    default:
      return { writes: program !== '' && !READS.has(program), named: projectFilesOf(program, args) };
  }
}

function gitEffect(args: readonly string[]): Effect {
  const at = args.findIndex((arg, index) => !arg.startsWith('-') && !/^-[Cc]$/.test(args[index - 1] ?? ''));
  const [subcommand = 'version', ...rest] = at < 0 ? [] : args.slice(at);
  if (subcommand === 'mv' || subcommand === 'rm')
    return args.includes('-C') ? { writes: true } : effectOf({ program: subcommand, args: rest });
  const isListing = /^(stash|worktree)$/.test(subcommand) && /^(list|show)$/.test(rest[0] ?? '');
  if (GIT_READS.has(subcommand) || isListing) return {};
  const makes: CommandEffect['makes'] = GIT_COMMITS.has(subcommand)
    ? ['commit']
    : subcommand === 'stash' && !/^(pop|drop|apply|clear)$/.test(rest[0] ?? '')
      ? ['stash']
      : [];
  return { writes: subcommand !== 'commit', byGit: GIT_REWRITES.has(subcommand), makes };
}

/** The last operand is the new name, or the folder that the others go into. */
function copied(operands: readonly string[], moves: boolean): Omit<NamedPath, 'cwd'>[] {
  const [sources, destination = ''] = [operands.slice(0, -1), operands.at(-1)];
  const nameOf = (source: string) => source.replace(/[/\\]+$/, '').replace(/^.*[/\\]/s, '');
  return [
    { path: destination, reach: sources.some((source) => /\.\w+$/.test(source)) ? undefined : 'new' },
    ...sources.map((source) => ({ path: `${destination}/${nameOf(source)}`, reach: 'all' as const })),
    ...(moves ? sources : []).map((path) => ({ path, reach: 'all' as const })),
  ];
}

/** Whether a named path, given from the root, names this file. */
export function names({ path, reach }: Omit<NamedPath, 'cwd'>, file: string, isNew: boolean): boolean {
  if (reach === 'upwards' || reach === 'anywhere') return isProjectFile({ path, reach }, file);
  const pattern = path.replace(/\*\*\/|[*?]|[.+^$()|{}[\]\\]/g, (part) => WILDCARDS[part] ?? `\\${part}`);
  const beneath = reach === 'all' || (reach === 'new' && isNew);
  return new RegExp(`^${pattern}${beneath ? '(/|$)' : '$'}`).test(file);
}

const WILDCARDS: Record<string, string | undefined> = { '**/': '(.*/)?', '*': '[^/]*', '?': '[^/]' };
