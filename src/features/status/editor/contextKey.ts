import * as vscode from 'vscode';
import { workingClaim } from '../../../core/callers/rules/caller';
import { pendingOffer } from '../../../core/ledger/rules/offer';
import { isAgent } from '../../../core/sessions/rules/session';
import { Repository } from '../../../hosts/editor/repository';
import { Workspace } from '../../../hosts/editor/workspace';
import { latestDeliveries } from '../../delivery/deliveries';
import { interruptedTask, queueOf } from '../../gate/queue';
import type { WorktreeSessions } from '../../journal/editor/follower';
import { LiveSessions } from '../../journal/editor/live';
import { hasProposals } from '../../proposals/propose';
import { hasTaskWorktrees } from '../../worktrees/cleanup';

/** Keeps `remit.has` up to date: words for what there is to act on, so that the manifest shows a command only where it can. */
export function registerContextKey(workspace: Workspace, live: LiveSessions): vscode.Disposable {
  let set: string | undefined;
  const update = () => {
    const words = [...workspace.inUse.flatMap(taskWords), ...live.all.flatMap(sessionWords)];
    const value = ` ${[...new Set(words)].sort().join(' ')} `;
    if (value !== set) void vscode.commands.executeCommand('setContext', 'remit.has', (set = value));
  };
  return vscode.Disposable.from(workspace.onDidChange(update), live.onDidChange(update));
}

const holding = (facts: Record<string, unknown>) => Object.keys(facts).filter((word) => facts[word]);

function taskWords(repository: Repository): string[] {
  const { snapshot, caller } = repository;
  const { claims, planned, rules, ledger, integration } = snapshot;
  const here = claims.filter(({ worktree }) => worktree === snapshot.worktree);
  return holding({
    contracts: rules.contracts.length + claims.length,
    openTasks: planned.length,
    claims: claims.length,
    claimsHere: here.length,
    claimsElsewhere: claims.length - here.length,
    othersClaims: claims.some((claim) => claim !== workingClaim(caller, snapshot)),
    activeClaims: claims.some(({ state }) => state === 'active'),
    inputs: claims.some(({ terms }) => terms.inputs.length > 0),
    offers: claims.some(pendingOffer),
    proposals: claims.some((claim) => hasProposals(snapshot, claim)),
    packages: queueOf(snapshot).length + Number(interruptedTask(snapshot) !== undefined),
    deliveries: latestDeliveries(snapshot).length,
    taskWorktrees: hasTaskWorktrees(snapshot),
    counters: Object.keys(integration.counters).length,
    role: caller.claim ?? caller.integrator,
    noIntegrator: !caller.integrator,
    team: ledger.team,
    noTeam: !ledger.team,
  });
}

function sessionWords({ sessions }: WorktreeSessions): string[] {
  const parts = sessions.flatMap((session) => session.parts);
  return holding({
    journal: true,
    changes: parts.length,
    sessionChanges: parts.some(({ session }) => session !== null),
    doubts: parts.some(({ session, unsure }) => unsure || session === null),
    liveSessions: sessions.some(({ id, state }) => isAgent(id) && state !== 'ended'),
  });
}
