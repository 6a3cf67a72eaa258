import type * as vscode from 'vscode';
import type { RemitApi } from './api';
import { createApi } from './editor/api';
import { registerAuthoring } from './editor/authoring/register';
import { registerBadges } from './editor/badges';
import { registerBoard } from './editor/board/register';
import { registerClaimsView } from './editor/claims/view';
import { registerCoordination } from './editor/coordination/register';
import { registerDeliver } from './editor/deliver';
import { registerDoctor } from './editor/doctor';
import { registerDrift } from './editor/drift';
import { registerEndClaims } from './editor/endClaims';
import { registerHandoff } from './editor/handoff';
import { registerIntegration } from './editor/integration';
import { registerReadOnly } from './editor/readOnly';
import { registerRevisions } from './editor/revisions';
import { registerSaveGuard } from './editor/saveGuard/guard';
import { registerSessionCommands } from './editor/session/commands';
import { registerSetup } from './editor/setup/register';
import { registerSharing } from './editor/share/register';
import { registerStatusBar } from './editor/statusBar';
import { registerWalkthrough } from './editor/walkthrough';
import { Workspace } from './editor/workspace';
import { registerWorktrees } from './editor/worktrees';

const FEATURES: ((workspace: Workspace) => vscode.Disposable)[] = [
  registerBadges,
  registerStatusBar,
  registerAuthoring,
  registerSaveGuard,
  registerReadOnly,
  registerSessionCommands,
  registerClaimsView,
  registerRevisions,
  registerDeliver,
  registerEndClaims,
  registerSetup,
  registerWalkthrough,
  registerSharing,
  registerWorktrees,
  registerDrift,
  registerHandoff,
  registerCoordination,
  registerBoard,
  registerIntegration,
  registerDoctor,
];

export async function activate(context: vscode.ExtensionContext): Promise<RemitApi> {
  const workspace = new Workspace(context);
  context.subscriptions.push(workspace, ...FEATURES.map((register) => register(workspace)));
  await workspace.openFolders();
  return createApi(workspace);
}
