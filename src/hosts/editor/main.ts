import * as vscode from 'vscode';
import type { RemitApi } from '../../api';
import { timeSlicer } from '../../base/processes/slices';
import { registerAuthoring } from '../../features/authoring/editor/register';
import { registerBoard } from '../../features/board/editor/register';
import { registerClaimCommands } from '../../features/claims/editor/commands';
import { registerEndClaims } from '../../features/claims/editor/endClaims';
import { registerClaimNews } from '../../features/claims/editor/news';
import { registerDeliver } from '../../features/delivery/editor/deliver';
import { registerFinish } from '../../features/delivery/editor/finish';
import { registerDoctor } from '../../features/doctor/editor';
import { registerDrift } from '../../features/drift/editor';
import { registerBarrierNotice } from '../../features/exclusive/editor/barrierNotice';
import { registerExclusiveTasks } from '../../features/exclusive/editor/exclusiveTasks';
import { registerExplain } from '../../features/exclusive/editor/explain';
import { registerIntegration } from '../../features/gate/editor/register';
import { registerSaveGuard } from '../../features/guard/editor/guard';
import { registerReadOnly } from '../../features/guard/editor/readOnly';
import { registerSourceControl } from '../../features/guard/editor/sourceControl';
import { registerHandoff } from '../../features/handoff/editor';
import { LiveSessions } from '../../features/journal/editor/live';
import { registerSessions } from '../../features/journal/editor/register';
import { registerNextNumber } from '../../features/numbers/editor';
import { registerPlan } from '../../features/plan/editor';
import { registerProposals } from '../../features/proposals/editor';
import { registerSetup } from '../../features/setup/editor/register';
import { registerBadges } from '../../features/status/editor/badges';
import { registerContextKey } from '../../features/status/editor/contextKey';
import { registerStatusBar } from '../../features/status/editor/statusBar';
import { registerClaimsView } from '../../features/status/editor/view';
import { registerWalkthrough } from '../../features/status/editor/walkthrough';
import { registerTeam } from '../../features/team/editor/register';
import { registerWorktrees } from '../../features/worktrees/editor';
import { createApi } from './api';
import { registerRevisions } from './revisions';
import { registerTexts } from './texts';
import { Workspace } from './workspace';

const FEATURES: ((workspace: Workspace, live: LiveSessions) => vscode.Disposable)[] = [
  registerBadges,
  registerStatusBar,
  registerAuthoring,
  // The journal hears of a save before the guard asks it.
  registerSessions,
  registerSaveGuard,
  registerSourceControl,
  registerReadOnly,
  registerClaimCommands,
  registerClaimNews,
  registerClaimsView,
  registerContextKey,
  registerRevisions,
  registerTexts,
  registerProposals,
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
  const pause = timeSlicer();
  await pause();
  const workspace = new Workspace(context);
  const live = new LiveSessions(workspace);
  context.subscriptions.push(workspace, live);
  for (const register of FEATURES) {
    await pause();
    context.subscriptions.push(register(workspace, live));
  }
  await workspace.openFolders();
  return createApi(workspace);
}
