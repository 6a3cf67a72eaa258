import * as vscode from 'vscode';
import { RemitError } from '../../../base/errors';
import { count, some } from '../../../base/text/text';
import { workingClaim } from '../../../core/callers/rules/caller';
import type { Judgement } from '../../../core/ownership/rules/verdict';
import { describeJudgement, verdictWords } from '../../../core/ownership/rules/verdictText';
import { type Buttons, inform, warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import { widenClaim } from '../../claims/amend';
import { patternFor } from '../../claims/contracts';
import { joinClaim, showRefusal } from '../../claims/editor/start';
import { redoWrites, requireVersion, type Rewrite, undoWrites } from '../../edits/undo';
import { proposeChange } from '../../proposals/propose';
import { allow } from './allowances';
import type { Gesture, Write, WriteHistory } from './writes';

const DONE: Record<Gesture, string> = {
  save: 'Saved',
  autoSave: 'Saved',
  create: 'Created',
  rename: 'Renamed',
  delete: 'Deleted',
};

/** One message for writes that came together, with the remedies that fit all of them. */
export function showWarning(
  repository: Repository,
  writes: readonly Write[],
  undone: readonly Write[],
  history: WriteHistory,
): void {
  const judgements = writes.map(({ judgement }) => judgement);
  const [first] = judgements;
  if (!first) return;
  const { caller, snapshot } = repository;
  const claim = workingClaim(caller, snapshot);
  const all = (test: (judgement: Judgement) => unknown) => judgements.every(test);
  const { holder, suspension } = first;
  const oneHolder = holder.task !== null && all((other) => other.holder.task === holder.task);
  const canJoin =
    oneHolder && !caller.claim && holder.kind === 'claimed' && holder.claim.worktree === snapshot.worktree;
  const rewrites = undone.flatMap((write) => history.rewriteOf(write) ?? []);
  const run = (command: string, task?: string) => () => vscode.commands.executeCommand(command, { repository, task });

  const buttons: Buttons = {
    'Show Claim': first.verdict === 'foreign' && oneHolder && run('remit.showClaim', holder.task),
    Join: canJoin && !suspension && (() => joinClaim(repository, holder.task)),
    'Resume Session': suspension && 'resting' in suspension && run('remit.resumeSession'),
    'Leave Session': suspension && 'supersededBy' in suspension && run('remit.leaveSession'),
    'Add to My Contract':
      claim && all(({ verdict }) => verdict === 'outside') && (() => addToContract(repository, writes)),
    'Turn into Proposal':
      claim &&
      all(({ verdict, staysOnBranch }) => verdict === 'shared' && !staysOnBranch) &&
      (() => propose(repository, writes, history)),
    'Undo My Change': rewrites.length === undone.length && (() => undo(repository, undone, history)),
    'Allow for This Session': !suspension && (() => allow(repository, judgements)),
  };
  warn(messageOf(repository, writes), buttons);
}

function messageOf({ caller }: Repository, writes: readonly Write[]): string {
  const [first] = writes;
  if (first && (writes.length === 1 || first.judgement.suspension)) {
    const others = writes.length > 1 ? ` The same goes for ${count(writes.length - 1, 'more file')}.` : '';
    const sentence = describeJudgement(first.judgement, caller);
    return `${DONE[first.gesture]}, but ${sentence.replace(/^This /, 'this ')}${others}`;
  }
  const files = writes.map(
    ({ path, judgement: { verdict, holder } }) =>
      `${path} (${verdictWords(verdict, holder.owner ?? holder.task).label})`,
  );
  return `${DONE[first?.gesture ?? 'save']}, but ${writes.length} files are not this session's to write: ${some(files, 4)}.`;
}

async function addToContract(repository: Repository, writes: readonly Write[]): Promise<void> {
  const context = await repository.context();
  const patterns = writes.map(({ path }) => patternFor(context.snapshot, path));
  const outcome = await widenClaim(context, patterns);
  await repository.refresh();
  if (outcome.claim) inform(`Added ${some(patterns)} to the contract and the claim of ${outcome.claim.task}.`);
  else showRefusal(repository, context.caller.task ?? '', outcome, `Cannot add ${some(patterns)}.`);
}

async function propose(repository: Repository, writes: readonly Write[], history: WriteHistory): Promise<void> {
  const rewrites = savedRewrites(repository, writes, history);
  const context = await repository.context();
  for (const { path, from, to } of rewrites) {
    requireVersion(repository.root, path, to);
    await proposeChange(context, path, from);
  }
  for (const write of writes) history.forget(write);
  inform(
    `Your change to ${some(writes.map(({ path }) => path))} is now a proposal, and travels with your delivery. The file is as it was.`,
  );
}

async function undo(repository: Repository, writes: readonly Write[], history: WriteHistory): Promise<void> {
  const rewrites = savedRewrites(repository, writes, history);
  const kept = undoWrites(await repository.context(), rewrites);
  const copy = rewrites.find(({ to }) => to.content)?.path;
  inform(`Undid your change to ${some(writes.map(({ path }) => path))}.`, {
    'Get It Back': async () => redoWrites(await repository.context(), rewrites),
    'Open My Version':
      copy !== undefined &&
      (() => vscode.commands.executeCommand('vscode.open', vscode.Uri.joinPath(vscode.Uri.file(kept), copy))),
  });
}

/** The person may answer long after the warning. What they have typed since is never written over. */
function savedRewrites(repository: Repository, writes: readonly Write[], history: WriteHistory): Rewrite[] {
  return writes.map((write) => {
    const file = repository.uri(write.path).fsPath;
    if (vscode.workspace.textDocuments.some(({ uri, isDirty }) => isDirty && uri.fsPath === file)) {
      throw new RemitError(
        'refused',
        'unsaved_changes',
        `${write.path} has unsaved changes. Save it, and answer the next warning.`,
      );
    }
    const rewrite = history.rewriteOf(write);
    if (rewrite) return rewrite;
    throw new RemitError(
      'refused',
      'nothing_to_undo',
      `Remit no longer knows what ${write.path} held before your change. Take it back by hand.`,
    );
  });
}
