import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import { claimOf, type Context } from '../../../core/context';
import { INTEGRATION_FILE } from '../../../core/contracts/rules/types';
import { contractOf } from '../../../core/snapshot';
import {
  type CommandSubject,
  onClaim,
  pickAmong,
  pickSubject,
  registerCommands,
  type SubjectArgument,
} from '../../../hosts/editor/commands';
import { ask, askText, inform } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { amendClaim } from '../amend';
import { pauseClaim, recordDecision, releaseClaim, stopClaim } from '../lifecycle';
import { showClaimMenu } from './menu';
import { claimNewTask } from './newTask';
import { pickAndStart } from './pickTask';
import { joinClaim, showRefusal, startTask, takeOver, withDirtyAnswer } from './start';

export function registerClaimCommands(workspace: Workspace): vscode.Disposable {
  const onSubject = (run: (subject: CommandSubject) => unknown) => async (argument: SubjectArgument) => {
    const subject = await pickSubject(workspace, argument);
    if (subject) await run(subject);
  };

  return registerCommands({
    'remit.startSession': onSubject(({ repository, task }) =>
      task === undefined ? pickAndStart(repository) : startTask(repository, task),
    ),
    'remit.showSessionMenu': onSubject(({ repository }) => showClaimMenu(repository)),
    'remit.leaveSession': onSubject(({ repository }) => leave(repository)),
    'remit.actAsIntegrator': onSubject(({ repository }) => repository.choose({ integrator: true })),
    'remit.takeOver': onSubject(pickAndTakeOver),
    'remit.openContract': onSubject(openContract),
    'remit.pauseSession': onClaim(workspace, 'Pause which claim?', pauseClaim),
    'remit.resumeSession': onClaim(workspace, 'Resume which claim?', (context, repository) =>
      joinClaim(repository, claimOf(context).task),
    ),
    'remit.stopSession': onClaim(workspace, 'Stop which claim?', stop),
    'remit.releaseClaim': onClaim(workspace, 'Release which claim?', release),
    'remit.amendClaim': onClaim(workspace, 'Amend which claim?', amend),
    'remit.recordDecision': onClaim(workspace, 'Record a decision for which task?', decide),
    'remit.claimForNewTask': async (clicked: unknown, selected: unknown) => {
      const uris = [selected ?? clicked].flat().filter((value) => value instanceof vscode.Uri);
      const repository = (uris[0] && workspace.find(uris[0])?.repository) ?? (await pickSubject(workspace))?.repository;
      if (repository) await claimNewTask(repository, uris.length > 0 ? uris : undefined);
    },
  });
}

async function leave(repository: Repository): Promise<void> {
  await repository.choose({ binding: undefined, integrator: false });
  const { claim } = repository.caller;
  if (claim) inform(`This worktree belongs to ${claim.task}, so its windows work on that task until the claim ends.`);
}

async function pickAndTakeOver({ repository, task }: CommandSubject): Promise<void> {
  const { claims } = await repository.refresh();
  const claim =
    claims.find((candidate) => candidate.task === task) ??
    (await pickAmong(repository, claims, 'Take over which claim?'));
  if (claim) await takeOver(repository, claim);
}

async function openContract({ repository, task = repository.caller.task }: CommandSubject): Promise<void> {
  const contract = task === undefined ? { file: INTEGRATION_FILE, line: 1 } : contractOf(repository.snapshot, task);
  if (!contract)
    throw new RemitError(
      'input',
      'task_contract_not_provided',
      `This worktree has no contract for ${task ?? ''}. Look in the worktree that claimed it.`,
    );
  const start = new vscode.Position(contract.line - 1, 0);
  await vscode.window.showTextDocument(repository.uri(contract.file), { selection: new vscode.Range(start, start) });
}

async function stop(context: Context): Promise<void> {
  const { task, terms } = claimOf(context);
  const reason = await askText(
    `Stop ${task}`,
    `Why? The claim keeps its paths. Its stop conditions are: ${terms.stopConditions.join(', ')}.`,
  );
  if (reason !== undefined) await stopClaim(context, reason);
}

async function release(context: Context): Promise<void> {
  const { task, owner } = claimOf(context);
  const detail = `${owner} gives up its paths, and the task is open again. The files stay as they are.`;
  if (await ask(`Release the claim on ${task}?`, detail, 'Release')) await releaseClaim(context);
}

async function amend(context: Context, repository: Repository): Promise<void> {
  const { task } = claimOf(context);
  const outcome = await withDirtyAnswer(task, undefined, (dirty) => amendClaim(context, dirty));
  if (outcome?.claim) inform(`The claim on ${task} now has its contract's terms.`);
  else if (outcome) showRefusal(repository, task, outcome, `Cannot amend ${task}.`);
}

async function decide(context: Context): Promise<void> {
  const title = `Record a decision for ${claimOf(context).task}`;
  const optional = (prompt: string) => askText(title, `${prompt} (optional)`, { validateInput: undefined });
  const choice = await askText(title, 'What did you decide?');
  const evidence = choice === undefined ? undefined : await optional('On what evidence?');
  const rejected = evidence === undefined ? undefined : await optional('Which option did you reject?');
  if (choice && evidence !== undefined && rejected !== undefined)
    await recordDecision(context, choice, [evidence].filter(Boolean), [rejected].filter(Boolean));
}
