import { isRead, type ShellCommand, type ShellPlace } from '../../../base/text/shell/command';
import { type Arguments, parseArguments } from './arguments';

/** A git command, behind git's own options. */
export interface GitCall extends Arguments {
  readonly subcommand: string;
  readonly args: readonly string[];
  /** Where it runs, or `UNREAD`. */
  readonly folder: string;
  /** It has an index or a repository of its own, so only the working files are the worktree's. */
  readonly isApart: boolean;
}

export function gitCallOf({ program, args: given, cwd, git }: ShellCommand, place: ShellPlace): GitCall | undefined {
  if (program !== 'git') return undefined;
  let [folder, at, { dir, workTree }] = [cwd, 0, git];
  for (let arg = given[at]; arg?.startsWith('-'); arg = given[++at]) {
    const [, name = '', attached] = /^([^=]*)(?:=([^]*))?/.exec(arg) ?? [];
    const value = attached ?? (/^(-[Cc]|--(git-dir|work-tree|namespace))$/.test(name) ? given[++at] : undefined) ?? '';
    if (name === '-C') folder = place.resolve(folder, value);
    if (name === '--git-dir') dir = value;
    if (name === '--work-tree') workTree = value;
  }
  const gitDir = dir === undefined ? undefined : place.resolve(folder, dir);
  if (workTree !== undefined) folder = place.resolve(folder, workTree);
  const isOtherRepository =
    gitDir !== undefined && isRead(gitDir + folder) && place.rootOf(gitDir) !== place.rootOf(folder);
  const [subcommand = '', ...args] = given.slice(at);
  const isApart = git.index !== undefined || isOtherRepository;
  return { ...parseArguments(args, TAKES_VALUE.get(subcommand)), subcommand, args, folder, isApart };
}

const TAKES_VALUE = new Map(
  Object.entries({
    apply: /^(-[pC]|--(directory|exclude|include))$/,
    checkout: /^(-[bB]|--orphan)$/,
    clean: /^(-e|--exclude)$/,
    clone: /^(-[bocju]|--(branch|origin|config|depth|reference|filter|template))$/,
    commit: /^(-[mFCct]|--(message|file|author|date|fixup|squash|trailer|template|cleanup|re\w+-message))$/,
    init: /^(-b|--initial-branch)$/,
    restore: /^(-s|--source)$/,
    stash: /^(-m|--message)$/,
    switch: /^(-[cC]|--(create|force-create|orphan))$/,
    worktree: /^(-[bB]|--reason)$/,
  }),
);
