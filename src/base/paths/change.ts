/** A path that differs from a base, in a commit or in the working tree. */
export interface Change {
  path: string;
  change: 'added' | 'modified' | 'deleted';
  /** It differs from HEAD too. */
  dirty: boolean;
}

export interface FileHash {
  path: string;
  /** Null where the file is absent. */
  sha256: string | null;
}
