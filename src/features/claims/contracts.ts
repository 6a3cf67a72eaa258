import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../base/errors';
import { createOnce, listFolder, readBytes, readText, replaceFile } from '../../base/files/files';
import { realPath } from '../../base/git/location';
import { literalPattern, patternProblem } from '../../base/paths/patterns';
import { type Context, personName } from '../../core/context';
import { newContractFile } from '../../core/contracts/rules/done';
import { editContract, newContractText } from '../../core/contracts/rules/edit';
import {
  type Acceptance,
  type Contract,
  DEFAULT_STOP_CONDITIONS,
  isFlexible,
  type Terms,
} from '../../core/contracts/rules/types';
import type { Claim } from '../../core/ledger/rules/claim';
import { isFolder, requirePathIn } from '../../core/paths';
import { contractOf, readSnapshot, type Snapshot } from '../../core/snapshot';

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
  if (exclusivePaths.length === 0 && !readOnly && !isFlexible(snapshot.integration)) {
    throw new RemitError(
      'input',
      'exclusive_paths_missing',
      'Name the paths that the task will write, or make it read-only.',
    );
  }
  requireSound(exclusivePaths);

  const text = newContractText({
    ...task,
    owner: task.owner ?? personName(snapshot),
    acceptance: acceptance.length > 0 ? acceptance : defaultAcceptance(snapshot),
    stopConditions: DEFAULT_STOP_CONDITIONS,
  });
  const file = newContractFile(id);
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

export function requireSound(patterns: readonly string[]): void {
  const problem = patterns.map((pattern) => patternProblem(pattern)).find(Boolean);
  if (problem) throw new RemitError('input', 'bad_pattern', problem);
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

/** Adds patterns to a contract for `grant`. Unless that gives a claim, the file is put back as it was. */
export async function withWiderContract<Outcome extends { claim?: Claim }>(
  context: Context,
  contract: Contract,
  patterns: readonly string[],
  grant: (context: Context) => Promise<Outcome>,
): Promise<Outcome> {
  const { snapshot } = context;
  const added = lackedPatterns(contract.terms, patterns);
  if (added.length === 0) return grant(context);
  requireSound(added);
  const file = realPath(path.join(snapshot.location.root, contract.file));
  const before = fs.readFileSync(file);
  changeContract(snapshot, contract, { addExclusivePaths: added });
  const after = fs.readFileSync(file);
  let outcome: Outcome | undefined;
  try {
    return (outcome = await grant({ ...context, snapshot: await readSnapshot(snapshot.location) }));
  } finally {
    if (!outcome?.claim && readBytes(file)?.equals(after)) replaceFile(file, before);
  }
}

export const lackedPatterns = ({ exclusivePaths }: Terms, patterns: readonly string[]): string[] =>
  [...new Set(patterns)].filter((pattern) => !exclusivePaths.includes(pattern));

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

/** An argument is relative to `directory`; a pattern is anchored at the root. */
export function patternOf(from: { directory: string }, snapshot: Snapshot, argument: string): string {
  if (argument.startsWith('!')) return `!${patternOf(from, snapshot, argument.slice(1))}`;
  const wild = /[*?{[]/.test(argument);
  const anchored = requirePathIn(snapshot.location, path.resolve(from.directory, argument.replaceAll('\\', '/')));
  const pattern = wild ? anchored : patternFor(snapshot, anchored);
  return /[/\\]$/.test(argument) && !/(\/|\*\*)$/.test(pattern) ? `${pattern}/` : pattern;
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
  if (names.length === 0 && !isFlexible(integration)) return [REVIEW_BY_A_PERSON];
  return names.map((name) => ({ kind: 'check', name }));
}

/** The folders at the root that a task might claim. */
export function topFolders(snapshot: Snapshot): string[] {
  const { location } = snapshot;
  return listFolder(location.root).filter(
    (name) => !name.startsWith('.') && isFolder(location, name) && !snapshot.isIgnored(`${name}/`),
  );
}
