import path from 'node:path';
import type { Installable } from '../../agents/list';
import { RemitError } from '../../base/errors';
import { createOnce, readBytes } from '../../base/files/files';
import { personName } from '../../core/context';
import { integrationText } from '../../core/contracts/rules/edit';
import { type Integration, INTEGRATION_FILE } from '../../core/contracts/rules/types';
import type { Location, Snapshot } from '../../core/snapshot';
import { agentsWithUserHooks, installedIn } from './install';
import { proposeSetup, type SetupProposal } from './rules/proposeSetup';
import { fileInWorktree } from './store/changes';
import { existsOrIsLink } from './store/files';
import { surveyFiles } from './store/survey';

export type ProposedIntegration = SetupProposal['integration'] & Pick<Integration, 'owner' | 'policy'>;

export interface Setup {
  /** Absent when the repository has an integration.yaml already. */
  integration?: ProposedIntegration;
  /** The commit hook and the agents that are in use here, where neither the project nor the user has Remit's hooks yet. */
  offered: Installable[];
}

/** Proposes a set-up from what the repository holds. It writes nothing. */
export async function planSetup(snapshot: Snapshot, owner = personName(snapshot)): Promise<Setup> {
  const { location } = snapshot;
  const [files, inProject] = await Promise.all([surveyFiles(location), installedIn(location)]);
  const installed = [...inProject, ...agentsWithUserHooks(location)];
  const { integration, agents } = proposeSetup(files, (file) => readBytes(path.join(location.root, file)));
  const targets: Installable[] = location.kind === 'plain' ? agents : [...agents, 'git'];
  return {
    integration: existsOrIsLink(path.join(location.root, INTEGRATION_FILE))
      ? undefined
      : { ...integration, owner, policy: 'flexible' },
    offered: targets.filter((target) => !installed.includes(target)),
  };
}

export function writeIntegration(location: Location, integration: ProposedIntegration): void {
  if (createOnce(fileInWorktree(location, INTEGRATION_FILE), integrationText(integration))) return;
  throw new RemitError(
    'input',
    'already_set_up',
    `${INTEGRATION_FILE} exists already, and stays as it is. Edit it there.`,
  );
}
