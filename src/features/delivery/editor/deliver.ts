import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import type { Change } from '../../../base/paths/change';
import { count, some } from '../../../base/text/text';
import { claimHere } from '../../../core/context';
import type { Claim } from '../../../core/ledger/rules/claim';
import { localResult } from '../../../core/packages/rules/contents';
import { deliveryMarkdown } from '../../../core/packages/rules/markdown';
import { PACKAGE_FILES, packageDir } from '../deliver';
import { isAgent } from '../../../core/sessions/rules/session';
import { pickMany, section } from '../../../hosts/editor/checklist';
import { mayActOn } from '../../../hosts/editor/claims';
import {
  type CommandSubject,
  execute,
  pickSubject,
  registerCommands,
  type SubjectArgument,
} from '../../../hosts/editor/commands';
import { askText, inform, noIcons, warn } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { offerToSave } from '../../../hosts/editor/unsaved';
import { fileUri } from '../../../hosts/editor/uris';
import { Workspace } from '../../../hosts/editor/workspace';
import { suggestedAcceptance } from '../../claims/contracts';
import { pickAndStart } from '../../claims/editor/pickTask';
import { pickKept } from '../../claims/editor/prompts';
import { diffCommand } from '../../edits/editor';
import { type ClaimEdits, readEdits } from '../../edits/edits';
import { LiveSessions } from '../../journal/editor/live';
import { review } from '../../journal/editor/review';
import { settling } from '../../journal/editor/settle';
import {
  countWords,
  hasOwnLines,
  itemOfWork,
  NO_CHANGES,
  pickSession,
  type SessionRef,
  type SessionWork,
  workWithSubagents,
} from '../../journal/editor/subject';
import { proposedPaths, showProposal } from '../../proposals/editor';
import { deliver, type Delivered } from '../deliver';
import { latestDeliveries } from '../deliveries';
import { deliverSession } from '../deliverSession';
import { agreedChecks } from '../verify';
import { withChecks } from './progress';

export function registerDeliver(workspace: Workspace, live: LiveSessions): vscode.Disposable {
  return registerCommands({
    'remit.createDeliveryPackage': (argument: SubjectArgument | SessionRef) => createPackage(workspace, live, argument),
    'remit.openDelivery': async (argument: SubjectArgument) => {
      const target = await pickSubject(workspace, argument);
      if (target) await openLatest(target);
    },
  });
}

const WHICH_SESSION = { title: 'Package which session?', fits: hasOwnLines, none: NO_CHANGES };

/** A row says what is meant. Without one it is the window's task, or else a session or task that the person picks. */
async function createPackage(
  workspace: Workspace,
  live: LiveSessions,
  argument: SubjectArgument | SessionRef,
): Promise<void> {
  if (typeof argument === 'object' && 'session' in argument) {
    const work = await pickSession(live, argument, WHICH_SESSION);
    if (work) await packageSession(workspace, work);
    return;
  }
  const subject = await pickSubject(workspace, argument);
  if (!subject) return;
  const { repository } = subject;
  let task = subject.task ?? repository.caller.claim?.task;
  if (task === undefined) {
    const work = await pickWork(live, repository);
    if (work === 'task') task = (await pickAndStart(repository, 'Start a task to deliver its edits'))?.task;
    else if (work) await packageSession(workspace, work);
  }
  if (task !== undefined && (typeof argument === 'string' || (await mayActOn(repository, task, 'Deliver'))))
    await repository.act(() => packageTask(workspace, repository, task));
}

async function pickWork(live: LiveSessions, { snapshot }: Repository): Promise<SessionWork | 'task' | undefined> {
  if (!snapshot.inUse && snapshot.hasJournal) return pickSession(live, undefined, WHICH_SESSION);
  const all = await live.fresh();
  const works = all.map((session) => workWithSubagents(session, all)).filter(hasOwnLines);
  if (!works.some(({ session }) => isAgent(session.id))) return 'task';
  const items = [...works.map(itemOfWork), { label: '$(list-selection) A task…', work: 'task' as const }];
  return (await vscode.window.showQuickPick(items, { title: WHICH_SESSION.title }))?.work;
}

const OPTIONAL = { validateInput: undefined };
const SUMMARY = 'Summary: what changed, and why?';

async function packageSession(workspace: Workspace, work: SessionWork): Promise<void> {
  const { repository, name } = work.session;
  if (!(await offerToSave(workspace, repository, work.paths))) return;
  const { snapshot } = repository;
  const title = (step: number) => `Package ${name} (${step}/${snapshot.integration.globalChecks.length > 0 ? 2 : 3})`;
  const items = work.paths.map((path) => ({
    label: noIcons(path),
    description: countWords(work.parts.filter((part) => part.path === path)),
    picked: true,
    preview: () => review({ ...work, paths: [path] }, true),
    path,
  }));
  const ticked = await pickMany({ title: title(1), placeholder: 'Untick the files to leave out', items });
  const summary = ticked?.length ? await askText(title(2), SUMMARY, OPTIONAL) : undefined;
  if (!ticked || summary === undefined) return;
  const suggested = suggestedAcceptance(snapshot).flatMap((item) =>
    item.kind === 'review' ? [] : (item.command ?? []),
  );
  const check =
    snapshot.integration.globalChecks.length > 0
      ? ''
      : await askText(title(3), 'Which command checks it? Leave this empty for none.', {
          ...OPTIONAL,
          value: suggested[0],
        });
  if (check === undefined) return;

  const sealed = await settling({ ...work, paths: ticked.map(({ path }) => path) }, 'Package', (selection) =>
    withChecks(workspace, `Checking ${name}`, async (progress) =>
      deliverSession(await repository.context(), {
        ...selection,
        ...progress,
        summary,
        run: check.trim() ? [check] : [],
      }),
    ),
  );
  if (sealed) await announce(workspace, sealed, `Packaged ${name}`, '.');
}

async function packageTask(workspace: Workspace, repository: Repository, task: string): Promise<void> {
  if (!(await offerToSave(workspace, repository))) return;
  const context = await repository.context(task);
  const claim = claimHere(context);
  agreedChecks(context.snapshot, claim);
  const edits = await readEdits(context.snapshot, claim);
  const doubtful = edits.unclassified.map((change) => change.path);
  const dirty = doubtful.length > 0 ? await pickKept(task, doubtful, []) : { keep: [] as string[] };
  if (!dirty) return;

  const kept = edits.unclassified.filter((change) => dirty.keep.includes(change.path));
  const files = await pickFiles(`Deliver ${task} (1/3)`, repository, claim, { ...edits, own: [...edits.own, ...kept] });
  const summary = files && (await askText(`Deliver ${task} (2/3)`, SUMMARY, OPTIONAL));
  if (summary === undefined) return;
  const uncovered = await askText(
    `Deliver ${task} (3/3)`,
    'What is not covered? Remit adds the reviews and checks that are missing.',
    OPTIONAL,
  );
  if (uncovered === undefined) return;

  const delivered = await withChecks(workspace, `Checking ${task}`, async (progress) =>
    deliver(await repository.context(task), {
      ...progress,
      ...files,
      summary,
      uncovered: [uncovered],
      dirty: doubtful.length > 0 ? dirty : undefined,
    }),
  );
  await announce(workspace, delivered, `Delivered ${task}`, `, and ${task} stays ${delivered.claim.state}.`);
}

/** Shows all that the package would hold, and gives what the person adds to it and takes out. */
async function pickFiles(title: string, repository: Repository, claim: Claim, edits: ClaimEdits) {
  const itemOf = (picked: boolean) => (change: Change) => ({
    label: noIcons(change.path),
    description: change.change as string,
    picked,
    preview: () => execute(diffCommand(edits, change)) as unknown,
    path: change.path,
  });
  const proposed = proposedPaths(repository, claim).map((path) => ({
    label: noIcons(path),
    description: 'proposal',
    picked: true,
    preview: () => showProposal(repository, claim, path),
    path,
  }));
  const own = [...edits.own.map(itemOf(true)), ...proposed];
  const others = edits.unattributed.map(itemOf(false));
  const items = [...own, ...section('Changed by nobody known', others)];
  const placeholder = `${count(own.length, 'file')} of this task. Untick those to leave out.`;
  const ticked = items.length > 0 ? await pickMany({ title, placeholder, items }) : [];
  const isTicked = (item: { path: string }) => ticked?.some(({ path }) => path === item.path);
  return (
    ticked && {
      include: others.filter(isTicked).map((item) => item.path),
      exclude: own.filter((item) => !isTicked(item)).map((item) => item.path),
    }
  );
}

/** `ifFailed` ends the sentence about a failed check. */
async function announce(
  { checkOutput }: Workspace,
  { delivery, dir }: Pick<Delivered, 'delivery' | 'dir'>,
  done: string,
  ifFailed: string,
): Promise<void> {
  const failed = delivery.verification.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name);
  const buttons = {
    'Copy for a Pull Request':
      failed.length === 0 && (() => vscode.env.clipboard.writeText(deliveryMarkdown(delivery))),
    'Show Output': failed.length > 0 && (() => checkOutput.show()),
    'Open Patch': () => vscode.commands.executeCommand('vscode.open', fileUri(dir, PACKAGE_FILES.patch)),
  };
  if (failed.length > 0) warn(`${some(failed)} failed. The package says so${ifFailed}`, buttons);
  else inform(`${done}: ${localResult(delivery.verification)}, ${count(delivery.artifacts.length, 'file')}.`, buttons);
  await execute(openPackageCommand(dir));
}

async function openLatest({ repository: { snapshot }, task }: CommandSubject): Promise<void> {
  const latest = latestDeliveries(snapshot).find(({ event }) => task === undefined || event.task === task);
  if (!latest)
    throw new RemitError(
      'input',
      'package_missing',
      'No task has been delivered yet. Run "Remit: Create Delivery Package".',
    );
  await execute(openPackageCommand(packageDir(snapshot.location, latest.event.package)));
}

export function openPackageCommand(dir: string): vscode.Command {
  return { command: 'markdown.showPreview', title: 'Open Package', arguments: [fileUri(dir, PACKAGE_FILES.markdown)] };
}
