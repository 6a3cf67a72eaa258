import * as vscode from 'vscode';
import { slug } from '../../../base/text/slug';
import { count, oneLine, printable, some } from '../../../base/text/text';
import { workingClaim } from '../../../core/callers/rules/caller';
import { personName } from '../../../core/context';
import type { Verification } from '../../../core/packages/rules/format';
import { pickSubject, registerCommands, type SubjectArgument } from '../../../hosts/editor/commands';
import { ask, askText, inform, noIcons, warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { withChecks } from '../../delivery/editor/progress';
import { gateTask } from '../gate';
import { type Integrated, integrateTasks } from '../integrate';
import { previewGate, queueOf } from '../queue';
import { canOverrule, type Finding, titleOf } from '../rules/findings';
import type { GateReport } from '../rules/report';
import { overruleFindings, returnDelivery, signPackage } from '../rulings';
import { objectionToSigner, requireOutsider } from '../signers';
import { claimNamed, latestPackage } from '../submission';
import { sidesOf } from './rows';
import {
  type GateArgument,
  type GateSubject,
  integratorContext,
  isSettleable,
  isSignable,
  type PackageNeed,
  pickPackage,
} from './subject';

export function registerGateCommands(workspace: Workspace): vscode.Disposable {
  const onPackage =
    (title: string, act: (target: GateSubject) => Promise<void>, need?: Omit<PackageNeed, 'title'>) =>
    async (argument: GateArgument) => {
      const target = await pickPackage(workspace, argument, { ...need, title });
      await target?.repository.act(() => act(target));
    };
  return registerCommands({
    'remit.gate': onPackage('Gate which package?', (target) => gate(workspace, target)),
    'remit.integrate': onPackage('Integrate which package?', (target) =>
      integrate(workspace, target.repository, [target], true),
    ),
    'remit.integrateWithoutCommit': onPackage('Integrate which package?', (target) =>
      integrate(workspace, target.repository, [target], false),
    ),
    'remit.integrateToBranch': onPackage('Put which package on a branch?', (target) => toBranch(workspace, target)),
    'remit.integrateSeveral': (argument: SubjectArgument) => integrateSeveral(workspace, argument),
    'remit.returnDelivery': onPackage('Return which package?', sendBack),
    'remit.sign': onPackage('Sign for which package?', sign, {
      applies: ({ report }) => report.findings.some(isSignable),
      none: 'No package waits for a signature.',
    }),
    'remit.overrule': onPackage('Overrule a finding of which package?', overrule, {
      applies: ({ report }) => report.findings.some(canOverrule),
      none: 'No package has a finding that can be overruled.',
    }),
    'remit.openPackageChanges': onPackage('Open the changes of which package?', openChanges),
    'remit.explainFinding': explain,
    'remit.showCheckOutput': ({ name, command, output }: Verification) => {
      workspace.checkOutput.replace(`${oneLine(`> ${command ?? name}`)}\n${printable(output)}`);
      workspace.checkOutput.show(true);
    },
  });
}

const run = (command: string, target: GateSubject) => () => vscode.commands.executeCommand(command, target);

async function gate(workspace: Workspace, { repository, task }: GateSubject): Promise<void> {
  const context = await integratorContext(repository);
  if (!context) return;
  const report = await withChecks(workspace, `Gating ${task}`, (progress) => gateTask(context, task, progress));
  const gated = { repository, task, package: report.package ?? undefined };
  if (report.decision !== 'accept') refuse(repository, report);
  else inform(`The gate accepts ${task}: ${report.global}.`, { Integrate: run('remit.integrate', gated) });
}

function refuse(repository: Repository, { task, findings }: GateReport): void {
  const more = findings.length > 1 ? ` (and ${findings.length - 1} more)` : '';
  const [first] = findings;
  const next = first?.code === 'checkout_in_the_way' ? ` ${first.next}` : '';
  // The view may have read the checkout before whatever stood in the way got there.
  repository.noticeFiles();
  warn(`${task} is not accepted. ${first?.message ?? ''}${next}${more}`, {
    'Show Findings': run('remit.showFindings', { repository, task }),
  });
}

async function integrateSeveral(workspace: Workspace, argument: SubjectArgument): Promise<void> {
  const { repository } = (await pickSubject(workspace, argument)) ?? {};
  if (!repository) return;
  const items = queueOf(repository.snapshot).map((claim) => ({
    label: noIcons(claim.task),
    description: noIcons(`${claim.owner} · ${claim.state}`),
    picked: claim.state === 'delivered',
    task: claim.task,
    package: latestPackage(claim),
  }));
  if (items.length === 0) inform('No package waits for the gate.');
  const options = {
    title: 'Integrate which packages?',
    placeHolder: 'Each is gated first, and lands after those that it depends on',
  };
  const picked =
    items.length > 0 ? await vscode.window.showQuickPick(items, { ...options, canPickMany: true }) : undefined;
  if (picked?.length) await repository.act(() => integrate(workspace, repository, picked, true));
}

async function integrate(
  workspace: Workspace,
  repository: Repository,
  shown: readonly Pick<GateSubject, 'task' | 'package'>[],
  commit: boolean,
): Promise<void> {
  const context = await integratorContext(repository);
  if (!context) return;
  const packages = new Map(shown.map((subject) => [subject.task, subject.package]));
  const tasks = [...packages.keys()];
  const onStep = (step: string) => workspace.checkOutput.appendLine(oneLine(step));
  const { results, ready, drifted } = await withChecks(workspace, `Integrating ${some(tasks)}`, (progress) =>
    integrateTasks(context, tasks, { ...progress, commit, packages, onStep }),
  );
  await repository.refresh();
  const landed = results.filter(({ integrated }) => integrated);
  for (const result of results) if (!result.integrated) refuse(repository, result);
  if (landed.length === 0) return;
  const news = [
    landedText(landed),
    ready.length > 0 && `Ready to claim: ${some(ready)}.`,
    drifted.length > 0 && `Changed inputs wait to be acknowledged in ${some(drifted)}.`,
  ];
  inform(news.filter(Boolean).join(' '));
}

async function toBranch(workspace: Workspace, { repository, task, package: seen }: GateSubject): Promise<void> {
  const context = await integratorContext(repository);
  const prompt = 'The gate puts its result on this branch, for a pull request.';
  const branch = context && (await askText(`Put ${task} on a branch`, prompt, { value: slug(task) }));
  if (!context || branch === undefined) return;
  const { results } = await withChecks(workspace, `Gating ${task}`, (progress) =>
    integrateTasks(context, [task], {
      ...progress,
      commit: true,
      branch: branch.trim(),
      packages: new Map([[task, seen]]),
    }),
  );
  await repository.refresh();
  for (const { pullRequest, ...report } of results) {
    if (!report.integrated) refuse(repository, report);
    if (!pullRequest) continue;
    // The task goes on in its own worktree, so saves here would be refused as that task's.
    const { caller, snapshot } = repository;
    if (caller.task === task && !workingClaim(caller, snapshot)) await repository.choose({ binding: undefined });
    const said = [
      `${task} is on the branch ${pullRequest.branch}.`,
      ...pullRequest.notes,
      'Push it, and open a pull request.',
    ];
    inform(said.join(' '), {
      'Copy Commands': () => vscode.env.clipboard.writeText(pullRequest.commands.join('\n')),
      'Open Description': () => vscode.window.showTextDocument(vscode.Uri.file(pullRequest.bodyFile)),
    });
  }
}

function landedText(landed: readonly Integrated[]): string {
  const commits = landed.flatMap(({ commit }) => commit ?? []);
  const targets = [...new Set(landed.flatMap(({ target }) => target ?? []))];
  const where =
    commits.length > 0
      ? `as ${count(commits.length, 'commit')}${targets.length > 0 ? ` on ${some(targets)}` : ''}`
      : 'in the working tree';
  return `Integrated ${some(landed.map(({ task }) => task))} ${where}.`;
}

const freshPreview = async ({ repository, task }: GateSubject) => {
  const snapshot = await repository.refresh();
  return previewGate(snapshot, claimNamed(snapshot, task));
};

async function sendBack(target: GateSubject): Promise<void> {
  const { repository, task, finding } = target;
  const context = await integratorContext(repository);
  if (!context) return;
  const value = (finding ?? (await freshPreview(target)).report.findings.find((found) => !isSignable(found)))?.message;
  const reason = await askText(`Return ${task}`, 'What must the owner change? They see this at their next step.', {
    value,
  });
  if (reason === undefined) return;
  const { owner } = await returnDelivery(context, task, reason);
  inform(`Returned ${task} to ${owner}.`);
}

/** The row's finding, or the one that the person picks. It comes with the package in which it was seen. */
async function pickFinding(
  target: GateSubject,
  applies: (finding: Finding) => boolean,
  title: string,
): Promise<{ finding: Finding; seen?: string } | undefined> {
  if (target.finding) return { finding: target.finding, seen: target.package };
  const { report } = await freshPreview(target);
  const items = report.findings.filter(applies).map((finding) => ({
    label: noIcons(titleOf(finding)),
    detail: noIcons(finding.message),
    finding,
  }));
  if (items.length === 0) inform(`${target.task} has no finding that this applies to.`);
  const picked = items.length > 1 ? await vscode.window.showQuickPick(items, { title }) : items[0];
  return picked && { finding: picked.finding, seen: target.package ?? report.package ?? undefined };
}

async function sign(target: GateSubject): Promise<void> {
  const { repository, task } = target;
  const { finding, seen } = (await pickFinding(target, isSignable, 'Sign what?')) ?? {};
  if (!finding) return;
  const what = finding.message.replace(/^Nobody has signed /, '').replace(/\.$/, '');
  const context = await repository.context();
  const claim = claimNamed(context.snapshot, task);
  requireOutsider(context, claim);
  const person = personName(context.snapshot);
  const name = await askText(`Sign for ${task}`, `Sign ${what}. Your name goes on record, for this content only.`, {
    value: objectionToSigner(context, claim, person) ? '' : person,
    validateInput(value) {
      const objection = value.trim() ? objectionToSigner(context, claim, value.trim()) : 'Say who signs.';
      return objection && noIcons(objection);
    },
  });
  if (name === undefined) return;
  const subject = finding.code === 'review_unsigned' ? { reviews: [finding.subject] } : { amendments: true };
  await signPackage(await repository.context(), task, { ...subject, name, package: seen });
}

async function overrule(target: GateSubject): Promise<void> {
  const { repository, task } = target;
  const { finding, seen } = (await pickFinding(target, canOverrule, 'Overrule which finding?')) ?? {};
  const context = finding && (await integratorContext(repository));
  if (!finding || !context) return;
  const reason = await askText(
    `Overrule for ${task}`,
    `${finding.message} Why may it land all the same? The reason goes on record.`,
  );
  if (reason === undefined) return;
  const { snapshot } = await repository.context();
  await overruleFindings({ ...context, snapshot }, task, {
    code: finding.code,
    subject: finding.subject,
    reason,
    package: seen,
  });
}

async function openChanges(target: GateSubject): Promise<void> {
  const { assessment, report } = await freshPreview(target);
  if (!assessment) {
    refuse(target.repository, report);
    return;
  }
  const files = assessment.delivery.artifacts.map((artifact) => {
    const [before, after] = sidesOf(assessment, artifact);
    return [after, before, after];
  });
  await vscode.commands.executeCommand('vscode.changes', oneLine(`Changes of ${target.task}`), files);
}

/** A row is too narrow for a finding, so a click on it tells the whole, and offers what can be done. */
async function explain(target: GateSubject & { finding: Finding }): Promise<void> {
  const { finding } = target;
  const actions = new Map([
    ...(isSignable(finding)
      ? [['Sign…', 'remit.sign'] as const, ['Open Changes', 'remit.openPackageChanges'] as const]
      : []),
    ...(isSettleable(finding) ? [['Settle', 'remit.settleProposal'] as const] : []),
    ...(isSignable(finding) || finding.code === 'delivery_returned'
      ? []
      : [['Return…', 'remit.returnDelivery'] as const]),
    ...(canOverrule(finding) ? [['Overrule…', 'remit.overrule'] as const] : []),
  ]);
  const answer = await ask(finding.message, finding.next, ...actions.keys());
  const command = answer && actions.get(answer);
  if (command) await run(command, target)();
}
