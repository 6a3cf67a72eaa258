import path from 'node:path';
import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import { count, some } from '../../../base/text/text';
import { workingClaim } from '../../../core/callers/rules/caller';
import { claimOf, type Context } from '../../../core/context';
import type { Judgement } from '../../../core/ownership/rules/verdict';
import { exists } from '../../../core/paths';
import { PERSON } from '../../../core/sessions/rules/session';
import type { FileGesture } from '../../../hosts/editor/gestures';
import { inform } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { requireSaved } from '../../../hosts/editor/unsaved';
import { Workspace, type WorkspaceFile } from '../../../hosts/editor/workspace';
import { widenClaim } from '../../claims/amend';
import { patternFor } from '../../claims/contracts';
import { showRefusal } from '../../claims/editor/start';
import { noteEdits } from '../../edits/note';
import { undoOwnChange } from '../../edits/undo';
import { restoreNow } from '../../journal/editor/restore';
import { lossesIn } from '../../journal/restore';
import { removedSince, type SavedFile } from '../../journal/saves';
import { showProposal } from '../../proposals/editor';
import { proposeChange } from '../../proposals/propose';
import { allow } from './allowances';

/** Something that the person did to one file. */
export interface Write extends WorkspaceFile, Pick<FileGesture, 'gesture' | 'since' | 'rename'> {
  judgement: Judgement;
  /** None where the journal has no record of it. */
  saved?: SavedFile;
}

const pathsOf = (writes: readonly Write[]) => writes.map(({ path }) => path);

/** The writes that a warning answers. */
interface Batch {
  /** When the first of them began. */
  since: number;
  /** What was deleted together comes back together, whichever files the warning names. */
  deleted: readonly Write[];
}

/** What the buttons of a warning do. The person may answer long after it, when the window works on another task. */
export class Remedies {
  private readonly task: string | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly repository: Repository,
    private readonly batch: Batch,
    private readonly onDidTakeBack: (writes: readonly Write[]) => void,
  ) {
    this.task = workingClaim(repository.caller, repository.snapshot)?.task;
  }

  async undo(named: readonly Write[]): Promise<void> {
    const { workspace, repository } = this;
    const deleted = named.some(({ gesture }) => gesture === 'delete') ? this.batch.deleted : [];
    const writes = [...new Set([...named, ...deleted])];
    for (const rename of new Set(writes.flatMap((write) => write.rename ?? []))) await renameBack(rename);
    const paths = pathsOf(writes.filter(({ rename }) => !rename));
    requireSaved(workspace, repository, paths);
    const since = Date.now();
    const undone = await undoOwnChange(await this.context(), paths, this.batch.since);
    this.onDidTakeBack(writes);
    const own = (await lossesIn(repository, undone, since)).filter(({ session }) => session === PERSON);
    const getBack = async () => {
      await restoreNow(workspace, repository, own);
      if (repository.snapshot.inUse) noteEdits(await this.context(), undone);
    };
    const lines = own.reduce((sum, loss) => sum + loss.lines, 0);
    const said =
      paths.length > 0 ? `your change to ${some(paths)}${lines > 0 ? `: ${count(lines, 'line')}` : ''}` : 'your rename';
    const gone = pathsOf(deleted.filter(({ path, saved }) => !saved && !exists(repository.snapshot.location, path)));
    inform(`Undid ${said}.${gone.length > 0 ? ` Remit has no copy of ${some(gone)}.` : ''}`, {
      'Get It Back': own.length > 0 && getBack,
    });
  }

  async restoreOthers(writes: readonly Write[]): Promise<void> {
    const { workspace, repository } = this;
    await restoreNow(workspace, repository, await removedSince(repository, pathsOf(writes), this.batch.since));
    this.onDidTakeBack(writes);
  }

  async propose(writes: readonly Write[]): Promise<void> {
    const { workspace, repository } = this;
    const paths = pathsOf(writes);
    requireSaved(workspace, repository, paths);
    const context = await this.context();
    for (const path of paths) await proposeChange(context, path, { onlySeen: true });
    this.onDidTakeBack(writes);
    const claim = claimOf(context);
    inform(`Your change to ${some(paths)} is now a proposal, and goes into your next package. It has left the file.`, {
      'Open Proposal': () => showProposal(repository, claim, paths[0] ?? ''),
    });
  }

  async addToContract(writes: readonly Write[]): Promise<void> {
    const { repository } = this;
    const context = await this.context();
    const patterns = writes.map(({ path }) => patternFor(context.snapshot, path));
    const outcome = await widenClaim(context, patterns, 'keep');
    await repository.refresh();
    if (outcome.claim) inform(`Added ${some(patterns)} to the contract and the claim of ${outcome.claim.task}.`);
    else showRefusal(repository, this.task ?? '', outcome, `Cannot add ${some(patterns)}.`);
  }

  async allow(writes: readonly Write[]): Promise<void> {
    await allow(
      this.repository,
      await this.context(),
      writes.map(({ judgement }) => judgement),
    );
  }

  private async context(): Promise<Context> {
    const { snapshot, caller } = await this.repository.context(this.task);
    return { snapshot, caller: this.task === undefined ? { integrator: caller.integrator } : caller };
  }
}

/** The editor's own rename, so that tabs follow, and every line keeps its writer. */
async function renameBack({ from, to }: NonNullable<Write['rename']>): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  edit.renameFile(to, from);
  if (await vscode.workspace.applyEdit(edit)) return;
  const message = `${path.basename(to.fsPath)} has moved on, or its old name is taken. Rename it by hand.`;
  throw new RemitError('refused', 'nothing_to_undo', message);
}
