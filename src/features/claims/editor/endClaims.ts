import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { endDoneClaims } from '../endClaims';

/** Ends claims whose done record has reached their target: once at the start, and whenever a branch moves. */
export function registerEndClaims(workspace: Workspace): vscode.Disposable {
  const seen = new WeakSet<Repository>();
  const endDone = (repository: Repository) => {
    seen.add(repository);
    const { location, ledger } = repository.snapshot;
    if (!location.trusted || ledger.claims.length === 0) return;
    repository
      .context()
      .then(endDoneClaims)
      .catch((error: unknown) => workspace.log.warn(toRemitError(error).message));
  };
  return vscode.Disposable.from(
    workspace.onDidChange(() => workspace.inUse.filter((repository) => !seen.has(repository)).forEach(endDone)),
    workspace.onDidChangeFiles(({ repository, git }) => git && endDone(repository)),
  );
}
