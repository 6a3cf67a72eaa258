import type * as vscode from 'vscode';
import type { RemitApi } from '../../api';
import { claimViewer } from '../../core/ledger/claimView';
import { holderJson } from '../../core/ownership/rules/ownership';
import type { Workspace } from './workspace';

export function createApi(workspace: Workspace): RemitApi {
  return {
    version: 1,
    onDidChange: workspace.onDidChange,
    ownerOf(uri: vscode.Uri) {
      const file = workspace.find(uri);
      return (
        file && {
          path: file.path,
          ...structuredClone(holderJson(file.repository.snapshot.ownership.holderOf(file.path))),
        }
      );
    },
    claims() {
      const views = workspace.inUse.flatMap(({ snapshot }) => {
        const view = claimViewer(snapshot);
        return snapshot.claims.map((claim) => view(claim));
      });
      // Two open worktrees of one repository know the same claims.
      return structuredClone([...new Map(views.map((claim) => [claim.id, claim])).values()]);
    },
  };
}
