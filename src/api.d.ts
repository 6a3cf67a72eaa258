// What `activate` gives other extensions. This file stands alone, so that they can copy it.
import type { Event, Uri } from 'vscode';

export interface RemitApi {
  readonly version: 1;
  /** Who owns a file; undefined when it is outside the open repositories. */
  ownerOf(uri: Uri): FileOwner | undefined;
  /** The live claims of the open repositories, from all their worktrees. */
  claims(): LiveClaim[];
  /** Fires when either answer may have changed. */
  readonly onDidChange: Event<void>;
}

export interface FileOwner {
  /** From the root of its worktree, with forward slashes. */
  path: string;
  kind: 'shared' | 'claimed' | 'planned' | 'codeowners' | 'unowned';
  owner: string | null;
  task: string | null;
  /** Every code owner, for `codeowners`. */
  owners?: readonly string[];
}

export interface LiveClaim {
  id: string;
  task: string;
  owner: string;
  /** `active`, `paused`, `stopped` or `delivered`. */
  state: string;
  /** Active, but its lease has lapsed. It still holds its paths. */
  stale: boolean;
  /** The folder that it is held from; null when that is gone or on another machine. */
  worktree: string | null;
  exclusivePaths: string[];
}
