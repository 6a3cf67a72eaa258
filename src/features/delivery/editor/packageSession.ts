import { pickMany } from '../../../hosts/editor/checklist';
import { askText, noIcons } from '../../../hosts/editor/messages';
import { offerToSave } from '../../../hosts/editor/unsaved';
import { Workspace } from '../../../hosts/editor/workspace';
import { suggestedAcceptance } from '../../claims/contracts';
import { LiveSessions } from '../../journal/editor/live';
import { review } from '../../journal/editor/review';
import { isStillWanted, settling } from '../../journal/editor/settle';
import { countWords, type SessionWork } from '../../journal/editor/subject';
import { deliverSession } from '../deliverSession';
import { announcePackage, askSummary } from './package';
import { withChecks } from './progress';

export async function packageSession(workspace: Workspace, live: LiveSessions, work: SessionWork): Promise<void> {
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
  const summary = ticked?.length ? await askSummary(title(2)) : undefined;
  if (!ticked || summary === undefined) return;
  const suggested = suggestedAcceptance(snapshot).flatMap((item) =>
    item.kind === 'review' ? [] : (item.command ?? []),
  );
  const check =
    snapshot.integration.globalChecks.length > 0
      ? ''
      : await askText(title(3), 'Which command checks it? Leave this empty for none.', {
          validateInput: undefined,
          value: suggested[0],
        });
  if (check === undefined) return;

  const paths = ticked.map(({ path }) => path);
  const chosen = { ...work, paths, parts: work.parts.filter(({ path }) => paths.includes(path)) };
  if (!(await isStillWanted(live, chosen, 'Package'))) return;
  const sealed = await settling(chosen, 'Package', (selection) =>
    withChecks(workspace, `Checking ${name}`, async (progress) =>
      deliverSession(await repository.context(), {
        ...selection,
        ...progress,
        summary,
        run: check.trim() ? [check] : [],
      }),
    ),
  );
  if (sealed) await announcePackage(workspace, sealed, `Packaged ${name}`, '.');
}
