import type * as vscode from 'vscode';
import type { RemitApi } from './api';
import { registerAuthoring } from './features/authoring/editor/register';
import { registerBoard } from './features/board/editor/register';
import { registerClaimCommands } from './features/claims/editor/commands';
import { registerEndClaims } from './features/claims/editor/endClaims';
import { registerDeliver } from './features/delivery/editor/deliver';
import { registerFinish } from './features/delivery/editor/finish';
import { registerDoctor } from './features/doctor/editor';
import { registerDrift } from './features/drift/editor';
import { registerBarrierNotice } from './features/exclusive/editor/barrierNotice';
import { registerExclusiveTasks } from './features/exclusive/editor/exclusiveTasks';
import { registerExplain } from './features/exclusive/editor/explain';
import { registerIntegration } from './features/gate/editor/register';
import { registerSaveGuard } from './features/guard/editor/guard';
import { registerReadOnly } from './features/guard/editor/readOnly';
import { registerHandoff } from './features/handoff/editor';
import { registerJournal } from './features/journal/editor';
import { registerNextNumber } from './features/numbers/editor';
import { registerPlan } from './features/plan/editor';
import { registerSetup } from './features/setup/editor/register';
import { registerBadges } from './features/status/editor/badges';
import { registerStatusBar } from './features/status/editor/statusBar';
import { registerClaimsView } from './features/status/editor/view';
import { registerWalkthrough } from './features/status/editor/walkthrough';
import { registerTeam } from './features/team/editor/register';
import { registerWorktrees } from './features/worktrees/editor';
import { createApi } from './hosts/editor/api';
import { registerRevisions } from './hosts/editor/revisions';
import { Workspace } from './hosts/editor/workspace';

const FEATURES: ((workspace: Workspace) => vscode.Disposable)[] = [
  registerBadges,
  registerStatusBar,
  registerAuthoring,
  registerJournal,
  registerSaveGuard,
  registerReadOnly,
  registerClaimCommands,
  registerClaimsView,
  registerRevisions,
  registerDeliver,
  registerFinish,
  registerEndClaims,
  registerSetup,
  registerWalkthrough,
  registerTeam,
  registerWorktrees,
  registerDrift,
  registerHandoff,
  registerBarrierNotice,
  registerExclusiveTasks,
  registerExplain,
  registerNextNumber,
  registerPlan,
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
