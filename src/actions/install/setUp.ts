import path from 'node:path';
import { proposeSetup, type SetupProposal } from '../../model/authoring/proposeSetup';
import { integrationText } from '../../model/contracts/edit';
import { INTEGRATION_FILE } from '../../model/contracts/types';
import { RemitError } from '../../model/errors';
import type { Target } from '../../model/install/commands';
import { createOnce, readBytes } from '../../repo/files';
import { fileInWorktree } from '../../repo/install/changes';
import { existsOrIsLink } from '../../repo/install/files';
import { surveyFiles } from '../../repo/install/survey';
import type { Location, Snapshot } from '../snapshot';
import { installedTargets } from './install';

/** A role, not the person: new tasks get the person's name, and a task of the integrator may write shared artifacts. */
const DEFAULT_INTEGRATOR = 'the integrator';

export type ProposedIntegration = SetupProposal['integration'] & { owner: string };

export interface Setup {
  /** Absent when the repository has an integration.yaml already. */
  integration?: ProposedIntegration;
  /** The commit hook and the agents that are in use here, where Remit is not installed yet. */
  offered: Target[];
}

/** Proposes a set-up from what the repository holds. It writes nothing. */
export async function planSetup(snapshot: Snapshot, owner = DEFAULT_INTEGRATOR): Promise<Setup> {
  const { location } = snapshot;
  const [files, installed] = await Promise.all([surveyFiles(location), installedTargets(location)]);
  const { integration, agents } = proposeSetup(files, (file) => readBytes(path.join(location.root, file)));
  const targets: Target[] = location.kind === 'plain' ? agents : [...agents, 'git'];
  return {
    integration: existsOrIsLink(path.join(location.root, INTEGRATION_FILE)) ? undefined : { ...integration, owner },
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
