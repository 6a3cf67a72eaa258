/** Stands in a word for what only running the line would tell, such as a variable or a command's output. */
export const UNREAD = '\0';

export const isRead = (word: string): boolean => !word.includes(UNREAD);

export type Dialect = 'posix' | 'powershell';

/** One program that a shell line starts. */
export interface ShellCommand {
  /** The program's name, without folder or extension. A redirection that stands alone has none. */
  readonly program: string;
  readonly args: readonly string[];
  /** Where it runs: an absolute path, or `UNREAD`. */
  readonly cwd: string;
  /** The arguments whose wildcards the shell will replace by names. */
  readonly wildcards: readonly string[];
  readonly outputs: readonly { path: string; appends: boolean }[];
  /** The text of its here-document. */
  readonly input?: string;
  /** What the line has set `GIT_DIR`, `GIT_INDEX_FILE` and `GIT_WORK_TREE` to. */
  readonly git: { readonly dir?: string; readonly index?: string; readonly workTree?: string };
}

/** What a shell line needs to know of the machine. */
export interface ShellPlace {
  readonly home: string;
  /** Stands for any new temporary folder. */
  readonly temporary: string;
  /** An absolute path, or `UNREAD`. */
  resolve(folder: string, path: string): string;
  /** The root of the worktree that holds a folder. */
  rootOf(folder: string): string;
  isFolder(path: string): boolean;
}

export const programName = (word: string): string => word.replace(/^.*[\\/]|\.(?:exe|cmd)$/gis, '').toLowerCase();

/** A path as Windows reads it. Git Bash spells a drive `/c/` or `/cygdrive/c/`, and Cursor `/C:/`. */
export const windowsPath = (path: string): string => path.replace(/^\/(?:cygdrive\/)?([a-z]):?(?:\/|$)/i, '$1:/');
