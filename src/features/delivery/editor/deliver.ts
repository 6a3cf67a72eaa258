import path from 'node:path';
import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import type { Change } from '../../../base/paths/change';
import { count, some } from '../../../base/text/text';
import { claimHere } from '../../../core/context';
import { localResult } from '../../../core/packages/rules/contents';
import { deliveryMarkdown } from '../../../core/packages/rules/markdown';
import {
  type CommandSubject,
  execute,
  pickSubject,
  registerCommands,
  type SubjectArgument,
} from '../../../hosts/editor/commands';
import { ask, askText, inform, noIcons, warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import type { Workspace } from '../../../hosts/editor/workspace';
import { pickAndStart } from '../../claims/editor/pickTask';
import { pickKept } from '../../claims/editor/prompts';
import { diffCommand } from '../../edits/editor';
import { type ClaimEdits, readEdits } from '../../edits/edits';
import { deliver, type Delivered, PACKAGE_FILES, packageDir } from '../deliver';
import { latestDeliveries } from '../deliveries';
import { agreedChecks } from '../verify';
import { withChecks } from './progress';

export function registerDeliver(workspace: Workspace): vscode.Disposable {
  return registerCommands({
    'remit.createDeliveryPackage': async (argument: SubjectArgument) => {
      const target = await pickSubject(workspace, argument);
      if (target) await createPackage(workspace, target);
    },
    'remit.openDelivery': async (argument: SubjectArgument) => {
      const target = await pickSubject(workspace, argument);
      if (target) await openLatest(target);
    },
  });
}

async function createPackage(workspace: Workspace, { repository, task: named }: CommandSubject): Promise<void> {
  const task =
    named ??
    repository.caller.claim?.task ??
    (await pickAndStart(repository, 'Start a session to deliver its edits'))?.task;
  if (task === undefined || !(await offerToSave(workspace, repository))) return;
  const context = await repository.context(task);
  const claim = claimHere(context);
  agreedChecks(context.snapshot, claim);
  const edits = await readEdits(context.snapshot, claim);

  const doubtful = edits.unclassified.map((change) => change.path);
  const dirty = doubtful.length > 0 ? await pickKept(task, doubtful, []) : { keep: [] as string[] };
  if (!dirty) return;
  const kept = edits.unclassified.filter((change) => dirty.keep.includes(change.path));
  const include = await reviewEdits(`Deliver ${task} (1/3)`, { ...edits, own: [...edits.own, ...kept] });
  if (!include) return;
  const optional = { validateInput: undefined };
  const summary = await askText(`Deliver ${task} (2/3)`, 'Summary: what changed, and why?', optional);
  if (summary === undefined) return;
  const uncovered = await askText(
    `Deliver ${task} (3/3)`,
    'What is not covered? Remit adds the reviews and checks that are missing.',
    optional,
  );
  if (uncovered === undefined) return;

  const delivered = await withChecks(workspace, `Checking ${task}`, async (progress) =>
    deliver(await repository.context(task), {
      ...progress,
      summary,
      uncovered: [uncovered],
      include,
      dirty: doubtful.length > 0 ? dirty : undefined,
    }),
  );
  await repository.refresh();
  announce(workspace, delivered);
  await execute(openPackageCommand(delivered.dir));
}

/** A package is made from the disk. False when the person cancels. */
async function offerToSave(workspace: Workspace, repository: Repository): Promise<boolean> {
  const documents = [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments];
  const unsaved = documents.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && workspace.find(uri)?.repository === repository,
  );
  if (unsaved.length === 0) return true;
  const names = some(unsaved.map(({ uri }) => path.basename(uri.fsPath)));
  const answer = await ask(
    `Save ${names} first?`,
    'Unsaved changes are neither checked nor packaged.',
    'Save All',
    'Continue without Saving',
  );
  if (answer !== 'Save All') return answer !== undefined;
  return (await Promise.all(unsaved.map(async (document) => document.save()))).every(Boolean);
}

interface DeliverChoice extends vscode.QuickPickItem {
  choose?: () => void;
}

/** Shows the session's edits, and gives the unattributed files that the person adds to them. */
function reviewEdits(title: string, edits: ClaimEdits): Promise<string[] | undefined> {
  const included = new Set<string>();
  const pick = vscode.window.createQuickPick<DeliverChoice>();
  const separator = (label: string): DeliverChoice => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const fileItem = (icon: string, { path: file, change }: Change, note: string, choose: () => void): DeliverChoice => ({
    iconPath: new vscode.ThemeIcon(icon),
    label: noIcons(file),
    description: change + note,
    choose,
  });

  return new Promise((resolve) => {
    function draw(): void {
      const onward = () => {
        resolve([...included]);
        pick.hide();
      };
      pick.items = [
        {
          iconPath: new vscode.ThemeIcon('arrow-right'),
          label: `Continue with ${count(edits.own.length + included.size, 'file')}`,
          alwaysShow: true,
          choose: onward,
        },
        separator("This session's edits"),
        ...edits.own.map((change) => fileItem('diff', change, '', () => void execute(diffCommand(edits, change)))),
        separator('Changed by nobody known'),
        ...edits.unattributed.map((change) => {
          const isIn = included.has(change.path);
          return fileItem(
            isIn ? 'pass-filled' : 'circle-large-outline',
            change,
            isIn ? ', included' : ', left out: pick it to include it',
            () => {
              if (!included.delete(change.path)) included.add(change.path);
              draw();
            },
          );
        }),
      ];
    }
    pick.title = noIcons(title);
    pick.placeholder = 'Pick a file to see its diff, or continue';
    pick.ignoreFocusOut = true;
    pick.onDidAccept(() => pick.selectedItems[0]?.choose?.());
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    draw();
    pick.show();
  });
}

function announce({ checkOutput }: Workspace, { delivery, dir, claim }: Delivered): void {
  const failed = delivery.verification.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name);
  const buttons = {
    'Copy for a Pull Request':
      failed.length === 0 && (() => vscode.env.clipboard.writeText(deliveryMarkdown(delivery))),
    'Show Output': failed.length > 0 && (() => checkOutput.show()),
    'Open Patch': () =>
      vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path.join(dir, PACKAGE_FILES.patch))),
  };
  if (failed.length > 0)
    warn(`${some(failed)} failed. The package says so, and ${claim.task} stays ${claim.state}.`, buttons);
  else
    inform(
      `Delivered ${claim.task}: ${localResult(delivery.verification)}, ${count(delivery.artifacts.length, 'file')}.`,
      buttons,
    );
}

async function openLatest({ repository: { snapshot }, task }: CommandSubject): Promise<void> {
  const latest = latestDeliveries(snapshot).find(({ event }) => task === undefined || event.task === task);
  if (!latest)
    throw new RemitError(
      'input',
      'package_missing',
      'Nothing has been delivered yet. Run "Remit: Create Delivery Package".',
    );
  await execute(openPackageCommand(packageDir(snapshot.location, latest.event.package)));
}

export function openPackageCommand(dir: string): vscode.Command {
  return {
    command: 'markdown.showPreview',
    title: 'Open Package',
    arguments: [vscode.Uri.file(path.join(dir, PACKAGE_FILES.markdown))],
  };
}
