import * as vscode from 'vscode';
import { registerBarrierNotice } from '../../features/exclusive/editor/barrierNotice';
import { registerExclusiveTasks } from '../../features/exclusive/editor/exclusiveTasks';
import { registerExplain } from '../../features/exclusive/editor/explain';
import { registerNextNumber } from '../../features/numbers/editor';
import { registerPlan } from '../../features/plan/editor';
import type { Workspace } from './workspace';

export function registerCoordination(workspace: Workspace): vscode.Disposable {
  const parts = [registerBarrierNotice, registerExclusiveTasks, registerExplain, registerNextNumber, registerPlan];
  return vscode.Disposable.from(...parts.map((register) => register(workspace)));
}
