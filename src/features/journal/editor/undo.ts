import { bounded, count, some } from '../../../base/text/text';
import { PERSON } from '../../../core/sessions/rules/session';
import { ask, inform, warn } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { showChanges } from '../../../hosts/editor/texts';
import { requireSaved } from '../../../hosts/editor/unsaved';
import { Workspace } from '../../../hosts/editor/workspace';
import type { Selection } from '../choose';
import { lossesIn } from '../restore';
import { type UndoneWork, undoSession } from '../undo';
import { restoreNow } from './restore';
import { changesIn } from './review';
import { settling } from './settle';
import { countWords, type SessionWork, titled, whoseChanges } from './subject';

const MOST_LISTED = 10;

const WHY_LEFT = {
  likely: 'some lines are only likely its own. Assign the file to settle that.',
  too_large: 'it is too large for Remit to keep a copy. Put it back by hand.',
  staged: 'an earlier version of it is still staged. Unstage it in Source Control.',
};

const leftLines = ({ left }: UndoneWork) => left.map(({ path, reason }) => `${path} stays: ${WHY_LEFT[reason]}`);

/** Tells what would go, and shows it if asked, before it changes anything. */
export async function undoWithPreview(workspace: Workspace, work: SessionWork): Promise<void> {
  const { repository, id, name, state } = work.session;
  const { plan, selection } =
    (await settling(work, 'Undo', async (chosen) => ({
      plan: await undoSession(await repository.context(), { ...chosen, dryRun: true }),
      selection: chosen,
    }))) ?? {};
  if (!plan || !selection) return;
  if (plan.undone.length === 0) {
    warn([`Nothing of ${name} can be undone.`, ...leftLines(plan).slice(0, 3)].join(' '));
    return;
  }
  const carryOut = () => settling(work, 'Undo', (chosen) => undoNow(workspace, repository, chosen), selection);
  const files = plan.undone.map((path) => `${path}  ${countWords(work.parts.filter((part) => part.path === path))}`);
  const detail = [
    ...bounded([...files, ...leftLines(plan)], '', MOST_LISTED),
    '',
    ...(selection.along ?? []).map((group) => `The lines of ${some(group.sessions)} in ${some(group.files)} go too.`),
    `Other sessions' lines stay, and you can restore these.${state === 'working' ? ` ${name} is still working, and will be told.` : ''}`,
  ];
  const answer = await ask(
    id === PERSON ? 'Undo your changes?' : `Undo the changes of ${titled(work.session)}?`,
    detail.join('\n'),
    'Undo',
    'Show Changes',
  );
  if (answer === 'Undo') await carryOut();
  if (answer !== 'Show Changes') return;
  await showChanges(`Undoing ${name} (preview)`, changesIn(repository, plan.previews));
  warn(`Undo ${whoseChanges([id])}, as shown?`, { Undo: carryOut });
}

async function undoNow(workspace: Workspace, repository: Repository, selection: Selection): Promise<void> {
  requireSaved(workspace, repository, selection.paths ?? []);
  const since = Date.now();
  const result = await undoSession(await repository.context(), selection);
  const said = [
    `Undid ${whoseChanges([selection.session ?? null])} in ${count(result.undone.length, 'file')}.`,
    ...leftLines(result).slice(0, 3),
  ];
  const losses = await lossesIn(repository, result.undone, since);
  inform(said.join(' '), { Restore: losses.length > 0 && (() => restoreNow(workspace, repository, losses)) });
}
