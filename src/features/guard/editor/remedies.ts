import { some } from '../../../base/text/text';
import { claimOf } from '../../../core/context';
import type { Judgement } from '../../../core/ownership/rules/verdict';
import { PERSON } from '../../../core/sessions/rules/session';
import type { Gesture } from '../../../hosts/editor/gestures';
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
import type { SavedFile } from '../../journal/saves';
import { showProposal } from '../../proposals/editor';
import { proposeChange } from '../../proposals/propose';

/** Something that the person did to one file. */
export interface Write extends WorkspaceFile {
  gesture: Gesture;
  since: number;
  judgement: Judgement;
  /** None where the journal has no record of it. */
  saved?: SavedFile;
}

const pathsOf = (writes: readonly Write[]) => writes.map(({ path }) => path);

/** What the buttons of a warning do about writes that came together. The person may answer long after it. */
export class Remedies {
  constructor(
    private readonly workspace: Workspace,
    private readonly repository: Repository,
    private readonly batch: readonly Write[],
    private readonly onDidTakeBack: (writes: readonly Write[]) => void,
  ) {}

  canUndo = (writes: readonly Write[]): boolean => this.withRenames(writes).every(({ saved }) => saved);

  async undo(warned: readonly Write[]): Promise<void> {
    const { workspace, repository } = this;
    const writes = this.withRenames(warned);
    requireSaved(workspace, repository, pathsOf(writes));
    const since = Date.now();
    const undone = await undoOwnChange(
      await repository.context(),
      pathsOf(writes),
      writes.flatMap(({ saved }) => saved?.losses ?? []),
    );
    this.onDidTakeBack(writes);
    const own = (await lossesIn(repository, undone, since)).filter(({ session }) => session === PERSON);
    const getBack = async () => {
      await restoreNow(workspace, repository, own);
      if (repository.snapshot.inUse) noteEdits(repository, undone);
    };
    inform(`Undid your change to ${some(pathsOf(writes))}.`, { 'Get It Back': own.length > 0 && getBack });
  }

  restoreOthers(writes: readonly Write[]): Promise<void> {
    return restoreNow(
      this.workspace,
      this.repository,
      writes.flatMap(({ saved }) => saved?.losses ?? []),
    );
  }

  async propose(writes: readonly Write[]): Promise<void> {
    const { workspace, repository } = this;
    const paths = pathsOf(writes);
    requireSaved(workspace, repository, paths);
    const context = await repository.context();
    for (const path of paths) await proposeChange(context, path, { onlySeen: true });
    this.onDidTakeBack(writes);
    const claim = claimOf(context);
    inform(`Your change to ${some(paths)} is now a proposal, and goes into your next package. It has left the file.`, {
      'Open Proposal': () => showProposal(repository, claim, paths[0] ?? ''),
    });
  }

  async addToContract(writes: readonly Write[]): Promise<void> {
    const { repository } = this;
    const context = await repository.context();
    const patterns = writes.map(({ path }) => patternFor(context.snapshot, path));
    const outcome = await widenClaim(context, patterns);
    await repository.refresh();
    if (outcome.claim) inform(`Added ${some(patterns)} to the contract and the claim of ${outcome.claim.task}.`);
    else showRefusal(repository, context.caller.task ?? '', outcome, `Cannot add ${some(patterns)}.`);
  }

  /** Undoing a rename takes both of its halves. */
  private withRenames(writes: readonly Write[]): Write[] {
    const isRename = writes.some(({ gesture }) => gesture === 'rename');
    return this.batch.filter((write) => writes.includes(write) || (isRename && write.gesture === 'rename'));
  }
}
