/** `refused`: the rules say no. `input`: bad usage or input. `environment`: git, the disk or the network failed. */
export type ErrorKind = 'refused' | 'input' | 'environment';

/** A failure that a person can act on. The message says what is wrong and what to do next. */
export class RemitError extends Error {
  override readonly name = 'RemitError';

  constructor(
    readonly kind: ErrorKind,
    readonly code: string,
    message: string,
    /** Further keys for `--json` and MCP results. */
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** Use this instead of `instanceof`: each bundle has its own copy of the class. */
export function isRemitError(error: unknown, code?: string): error is RemitError {
  return error instanceof Error && error.name === 'RemitError' && (code === undefined || errorCode(error) === code);
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Gives any failure a kind, a code and a next step. */
export function toRemitError(error: unknown): RemitError {
  if (isRemitError(error)) return error;
  const cause = error instanceof Error ? error.message : String(error);
  const code = errorCode(error);
  switch (code === 'ENOENT' ? `ENOENT ${(error as { syscall?: string }).syscall ?? ''}` : code) {
    case 'ENOENT uv_cwd':
      return new RemitError('environment', 'no_such_folder', 'The current folder was deleted. Change to another.');
    case 'ENOENT mkdtemp':
      return new RemitError('environment', 'no_such_folder', `There is no temporary folder (${cause}). Check TMPDIR.`);
    // Node reports a recursive mkdir on a read-only disk in this way.
    case 'ENOENT mkdir':
    case 'EROFS':
    case 'EPERM':
    case 'EACCES':
      return new RemitError('environment', 'read_only', `Remit may not write here (${cause}). Check the permissions.`);
    case 'ENOSPC':
    case 'EDQUOT':
      return new RemitError('environment', 'disk_full', 'The disk is full. Free some space and run this again.');
    default:
      return new RemitError('environment', 'unexpected', `${cause}. Run "remit doctor" if this goes on.`);
  }
}
