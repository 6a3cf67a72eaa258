import * as vscode from 'vscode';
import { settleClaims } from '../actions/settle';
import { toRemitError } from '../model/errors';
import type { Repository } from './repository';
import type { Workspace } from './workspace';

/** Ends claims whose done record has reached their target: once at the start, and whenever a branch moves. */
export function registerSettling(workspace: Workspace): vscode.Disposable {
  const seen = new WeakSet<Repository>();
  const settle = (repository: Repository) => {
    seen.add(repository);
    const { location, ledger } = repository.snapshot;
    if (!location.trusted || ledger.claims.length === 0) return;
    repository
      .context()
      .then(settleClaims)
      .catch((error: unknown) => workspace.log.warn(toRemitError(error).message));
  };
  return vscode.Disposable.from(
    workspace.onDidChange(() => workspace.inUse.filter((repository) => !seen.has(repository)).forEach(settle)),
    workspace.onDidChangeFiles(({ repository, git }) => git && settle(repository)),
  );
}
