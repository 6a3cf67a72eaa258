import * as vscode from 'vscode';
import type { Workspace } from '../workspace';
import { registerBarrierNotice } from './barrierNotice';
import { registerExclusiveTasks } from './exclusiveTasks';
import { registerExplain } from './explain';
import { registerNextNumber } from './nextNumber';
import { registerPlan } from './plan';

export function registerCoordination(workspace: Workspace): vscode.Disposable {
  const parts = [registerBarrierNotice, registerExclusiveTasks, registerExplain, registerNextNumber, registerPlan];
  return vscode.Disposable.from(...parts.map((register) => register(workspace)));
}
