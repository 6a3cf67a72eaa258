// The one yes: hooks in the user's own settings, for the agents that they have.
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { type Agent, AGENTS, profileOf } from '../../../agents/list';
import { requireGit, requireTrust } from '../../../core/snapshot';
import { pickMany } from '../../../hosts/editor/checklist';
import { guarded, inform, noLinks } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { Workspace } from '../../../hosts/editor/workspace';
import { beginRecording } from '../../journal/saves';
import { entriesOfAgents } from '../entries';
import { nameOf, planUserInstall } from '../install';
import { agentsFound, userHooksFile, withTilde } from '../whereabouts';
import { carryOut, choiceOf, type HookChoice, listed } from './hooks';

const OFFERED = 'offeredToWatch';

/** The agents that are found, and have no hooks that would fire in this worktree. */
function unwatchedIn({ snapshot: { location } }: Repository): Agent[] {
  const watched = entriesOfAgents(location).map(({ agent }) => agent);
  return agentsFound(location, process.env).filter((agent) => !watched.includes(agent));
}

/** Asks in the first git repository that has such an agent. Once the question is answered or closed, never again. */
export function offerToWatch(workspace: Workspace, launcher: () => string[]): vscode.Disposable {
  const { globalState } = workspace.context;
  const examined = new WeakSet<Repository>();
  let isOffered = globalState.get(OFFERED) === true;

  async function offer(repository: Repository): Promise<void> {
    await setImmediate();
    const agents = isOffered ? [] : unwatchedIn(repository);
    if (agents.length === 0) return;
    isOffered = true;
    const files = listed(agents.map((agent) => withTilde(userHooksFile(profileOf(agent), process.env))));
    const message = `Let Remit watch ${listed(agents.map(nameOf))}? You then see who changed what, and no agent can discard another's work. It adds hooks to ${files}.`;
    const answer = await vscode.window.showInformationMessage(noLinks(message), 'Watch Agents', 'Choose…', 'No');
    await globalState.update(OFFERED, true);
    if (answer === 'Watch Agents') await watch(repository, await userChoices(agents, agents, launcher()));
    if (answer === 'Choose…') await pickAndWatch(repository, launcher());
  }

  return workspace.onDidChange(() => {
    for (const repository of workspace.repositories) {
      const { kind, trusted } = repository.snapshot.location;
      if (isOffered || kind === 'plain' || !trusted || examined.has(repository)) continue;
      examined.add(repository);
      void guarded(() => offer(repository));
    }
  });
}

export async function pickAndWatch(repository: Repository, launcher: string[]): Promise<void> {
  const { location } = await repository.refresh();
  requireGit(location);
  requireTrust(location);
  const items = await userChoices(AGENTS, agentsFound(location, process.env), launcher);
  const picked = await pickMany({
    title: 'Watch which agents?',
    placeholder: 'Remit adds hooks to your own settings, for every repository',
    items,
  });
  if (picked?.length) await watch(repository, picked);
}

const userChoices = (agents: readonly Agent[], ticked: readonly Agent[], launcher: string[]) =>
  Promise.all(
    agents.map((agent) => choiceOf(agent, () => planUserInstall(agent, { launcher }), ticked.includes(agent))),
  );

async function watch(repository: Repository, choices: readonly HookChoice[]): Promise<void> {
  const agents = (await carryOut(repository, choices)).flatMap(({ target }) => (target === 'git' ? [] : target));
  beginRecording(repository.snapshot);
  await vscode.commands.executeCommand('remit.sessions.focus');
  const steps = agents.map((agent) => profileOf(agent).nextStepForUser);
  inform([`Remit now watches ${listed(agents.map(nameOf))}.`, ...steps].join(' '));
}
