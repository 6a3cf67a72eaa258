// The format of a file's log. A time `at` names a version of the file: no two that differ have the same.
import type { Assignment } from './changes';
import type { FileMode } from './tokens';

/** The file as somebody saw it. With neither `size` nor `commit` it was absent. */
export interface VersionEntry {
  kind: 'version';
  path: string;
  at: number;
  /** The version that it was seen to replace. Where that entry is missing, nobody is known to have made the change. */
  follows?: number;
  /** It was as this commit has it. */
  commit?: string;
  /** It was the same as before, so that commit holds the work. */
  wasCommitted?: boolean;
  size?: number;
  mode?: FileMode;
  /** Who may read and write it, so that a private file comes back private. */
  permissions?: number;
  /** The name of its copy. A large file has none. */
  copy?: string;
  signature?: string;
  movedFrom?: { path: string; at: number };
  movedAway?: boolean;
}

export interface CallWriter {
  session: string | null;
  work?: string;
}

/** Something that may write the file starts, after the version `at`. */
export interface BeginEntry extends CallWriter {
  kind: 'begin';
  call: string;
  at: number;
  /** `edit`: a tool or a save. `named`: a command that names the file. `likely`: any other. `git`: git or Remit. */
  how: 'edit' | 'named' | 'likely' | 'git';
  /** The text that it says it removes and adds. For a command, both are its line. */
  old?: string;
  new?: string;
  /** It is a save of a file that the person's window may not write. */
  stray?: true;
  /** It is an integration, whose lines are nobody's, whoever once wrote them here. */
  lands?: true;
  /** The same change, in the terms of the weave. */
  undo?: string[];
  restore?: { at: number; sessions: (string | null)[] };
}

/** It has ended, and left the version `at`. */
export interface EndEntry {
  kind: 'end';
  call: string;
  at: number;
}

export interface AssignEntry extends Assignment {
  kind: 'assign';
  at: number;
}

/** The work of these sessions, as of the version `at`, is about to be committed as this blob. */
export interface CommitEntry {
  kind: 'commit';
  at: number;
  sessions: string[];
  blob: string;
  /** Set when that was to another branch. */
  branch?: string;
}

export type Entry = VersionEntry | BeginEntry | EndEntry | AssignEntry | CommitEntry;

export const entriesOf = <Kind extends Entry['kind']>(entries: readonly Entry[], kind: Kind) =>
  entries.filter((entry): entry is Extract<Entry, { kind: Kind }> => entry.kind === kind);

/** Two processes may write their entries in another order than they saw the file. */
export const versionsIn = (entries: readonly Entry[]): VersionEntry[] =>
  entriesOf(entries, 'version').sort((a, b) => a.at - b.at);
