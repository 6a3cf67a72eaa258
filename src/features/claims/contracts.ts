import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../base/errors';
import { createOnce, listFolder, readText, replaceFile } from '../../base/files/files';
import { realPath } from '../../base/git/location';
import { literalPattern, patternProblem } from '../../base/paths/patterns';
import { slug } from '../../base/text/slug';
import { personName } from '../../core/context';
import { editContract, newContractText } from '../../core/contracts/rules/edit';
import {
  type Acceptance,
  type Contract,
  DEFAULT_STOP_CONDITIONS,
  TASKS_FOLDER,
} from '../../core/contracts/rules/types';
import { isFolder } from '../../core/paths';
import { contractOf, type Snapshot } from '../../core/snapshot';

export interface NewTask {
  id: string;
  title?: string;
  owner?: string;
  exclusivePaths: string[];
  acceptance?: Acceptance[];
  dependsOn?: string[];
  readOnly?: boolean;
}

/** Writes a complete contract, and gives its file. It overwrites nothing. */
export function writeContract(snapshot: Snapshot, task: NewTask): string {
  const { id, exclusivePaths, readOnly, acceptance = [] } = task;
  if (!id.trim()) throw new RemitError('input', 'task_id_missing', 'Give the task a name.');
  if (exclusivePaths.length === 0 && !readOnly) {
    throw new RemitError(
      'input',
      'exclusive_paths_missing',
      'Name the paths that the task will write, or make it read-only.',
    );
  }
  const problem = exclusivePaths.map((pattern) => patternProblem(pattern)).find(Boolean);
  if (problem) throw new RemitError('input', 'bad_pattern', problem);

  const text = newContractText({
    ...task,
    owner: task.owner ?? personName(snapshot),
    acceptance: acceptance.length > 0 ? acceptance : defaultAcceptance(snapshot),
    stopConditions: DEFAULT_STOP_CONDITIONS,
  });
  const file = `${TASKS_FOLDER}/${slug(id)}.yaml`;
  const existing = contractOf(snapshot, id)?.file;
  if (existing !== undefined || snapshot.isDone(id) || !createOnce(path.join(snapshot.location.root, file), text)) {
    throw new RemitError(
      'input',
      'task_exists',
      `There is already a task ${id} (${existing ?? file}). Choose another name.`,
    );
  }
  return file;
}

/** Changes a contract in place, keeping its comments and layout. */
export function changeContract(
  { location }: Snapshot,
  { file, terms }: Contract,
  change: Parameters<typeof editContract>[3],
): void {
  const real = realPath(path.join(location.root, file));
  replaceFile(real, editContract(file, fs.readFileSync(real), terms.id, change, location));
}

/** Fills in what a contract lacks for a claim. */
export function completeContract(snapshot: Snapshot, contract: Contract, acceptance: Acceptance[]): void {
  const { terms } = contract;
  changeContract(snapshot, contract, {
    ...(!terms.owner && { owner: personName(snapshot) }),
    ...(terms.acceptance.length === 0 && { addAcceptance: acceptance }),
    ...(terms.stopConditions.length === 0 && { addStopConditions: DEFAULT_STOP_CONDITIONS }),
  });
}

/** The pattern for a file or folder of the worktree, which is given from the root. */
export function patternFor({ location }: Snapshot, file: string): string {
  if (file === '') return '**';
  return literalPattern(file) + (isFolder(location, file) ? '/' : '');
}

/** What a task could be asked to pass: the integration's checks, or else the repository's own test command. */
export function suggestedAcceptance({ integration, location }: Snapshot): Acceptance[] {
  const named = Object.entries(integration.checks).map(([name, command]) => ({
    kind: 'check' as const,
    name,
    command,
  }));
  if (named.length > 0) return [...named, REVIEW_BY_A_PERSON];
  const hasTests = /"test"\s*:/.test(readText(path.join(location.root, 'package.json')) ?? '');
  return [...(hasTests ? [{ kind: 'run' as const, command: 'npm test' }] : []), REVIEW_BY_A_PERSON];
}

const REVIEW_BY_A_PERSON: Acceptance = { kind: 'review', text: 'Someone else has read the change' };

function defaultAcceptance({ integration }: Snapshot): Acceptance[] {
  const names = integration.globalChecks.filter((name) => Object.hasOwn(integration.checks, name));
  return names.length > 0 ? names.map((name) => ({ kind: 'check', name })) : [REVIEW_BY_A_PERSON];
}

/** The folders at the root that a task might claim. */
export function topFolders(snapshot: Snapshot): string[] {
  const { location } = snapshot;
  return listFolder(location.root).filter(
    (name) => !name.startsWith('.') && isFolder(location, name) && !snapshot.isIgnored(`${name}/`),
  );
}
