import * as vscode from 'vscode';
import type { Workspace } from '../workspace';
import { registerExclusiveTasks } from './exclusiveTasks';
import { registerExplain } from './explain';
import { registerNextNumber } from './nextNumber';
import { registerPlan } from './plan';

export function registerCoordination(workspace: Workspace): vscode.Disposable {
  const parts = [registerExclusiveTasks, registerExplain, registerNextNumber, registerPlan];
  return vscode.Disposable.from(...parts.map((register) => register(workspace)));
}
