// What a tool call could take from others, as far as its words tell. Whose it is, is asked afterwards.
import type { ShellPlace } from '../../../base/text/shell/command';

interface NamedThreat {
  /** Such as `git reset --hard`. */
  readonly name: string;
  /** Where git or Remit runs. It then reaches that worktree alone. */
  readonly folder?: string;
}

/** It takes whatever uncommitted work lies in its reach. `unstage` takes none, but spares some from a later commit. */
export interface Sweep extends NamedThreat {
  readonly effect: 'discard' | 'overwrite' | 'stash' | 'stage' | 'commit' | 'switch' | 'unstage';
  /** Absolute files and folders, which hold all that it reaches. */
  readonly paths: readonly string[];
  /** Which changes there. `stagedFiles` is all changes of the files that have a staged one. */
  readonly takes: 'all' | 'tracked' | 'staged' | 'unstaged' | 'stagedFiles';
  /** How git can tell its files more exactly: by these pathspecs, arguments of `git clean`, or patch files. */
  readonly exactly?: { readonly by: 'pathspecs' | 'clean' | 'patches'; readonly args: readonly string[] };
  /** What an overwrite leaves, where that is known. A `targeted` one may change lines, though not drop them. */
  readonly leaves?: { readonly text: string; readonly targeted?: boolean } | { readonly copyOf: string };
  /** Where a switch goes, if that can be read. */
  readonly branch?: { readonly name: string; readonly isNew: boolean; readonly base?: string };
  /** The arguments of a git command that does the same and leaves uncommitted work alone. */
  readonly gently?: readonly string[];
  /** Those of one that does the same to the conflicted files that follow. */
  readonly forConflicts?: readonly string[];
  /** It is meant to remove files, rather than to take changes back. */
  readonly removes?: boolean;
  /** It gives up a merge or the like, and does nothing where none is under way. */
  readonly aborts?: boolean;
}

/** It takes commits off a branch: those that `git log` lists for these revisions. */
export interface Rewind extends NamedThreat {
  readonly effect: 'rewind';
  readonly revisions: readonly string[];
  readonly amends?: boolean;
}

/** It takes entries off the stash, which all worktrees share. Without a number, any. */
export interface Unstash extends NamedThreat {
  readonly effect: 'unstash';
  readonly verb: string;
  readonly entry?: number;
}

/** A command of Remit's that undoes, commits or ends the sessions that it names. */
export interface Overrule extends NamedThreat {
  readonly effect: 'overrule';
  readonly sessions: readonly string[];
}

export type Threat = Sweep | Rewind | Unstash | Overrule;

export const isSweep = (threat: Threat): threat is Sweep => 'paths' in threat;

/** What the meaning of a command depends on. */
export interface Surroundings extends ShellPlace {
  expand(folder: string, word: string): string[];
  /** The files beneath a folder, as absolute paths. */
  filesAt(folder: string): string[];
  /** The roots of the repository's worktrees. */
  worktreesOf(folder: string): string[];
  /** What `git clean` would remove with these arguments. */
  cleaned(folder: string, args: readonly string[]): string[];
  /** What `git checkout NAME` would take the name for. `current` is where HEAD is already. */
  meaningOf(folder: string, name: string): 'current' | 'revision' | 'path';
  isSet(folder: string, gitSetting: string): boolean;
}
