import { stagedEntries, stageEntries } from '../../base/git/checkout';
import { entriesAt, isSameEntry } from '../../base/git/trees';
import { oneLine, some } from '../../base/text/text';
import type { Context } from '../../core/context';
import { requireSafeState } from '../../core/safeState';
import type { Journal } from '../../core/sessions/store/journal';
import { tellSession } from '../../core/sessions/store/sessions';
import { bySession } from './aftermath';
import { noWork, openSessions, ownSession, selectedSessions, type Selection } from './choose';
import { entriesWith, type FileSides, sidesWith } from './diff';
import { rewriteFiles } from './rewrite';
import { certainlyBy, undo } from './rules/changes';
import { type Chosen, chosenFiles, countsOf, type LineCounts, requireApart } from './rules/selection';
import { sameTokens, tidy } from './rules/tokens';
import { type Choice, onDisk, strokesOf } from './rules/weave';
import { type FileWork, readDirtyWork } from './work';

export interface UndoneWork {
  name: string;
  /** The files that it changed, or in a dry run would. */
  undone: string[];
  counts: Record<string, LineCounts>;
  /** In a dry run, each of them as it is and as it would be. */
  previews: FileSides[];
  /** What stays, and why. */
  left: { path: string; reason: 'likely' | 'too_large' | 'staged' }[];
}

/** Takes a session's certain lines out of the files, and leaves every other line as it is. */
export async function undoSession(context: Context, options: Selection & { dryRun?: boolean }): Promise<UndoneWork> {
  const all = await openSessions(context);
  const { chosen, idsIn } = selectedSessions(context, all, options);
  await requireSafeState(context.snapshot.location);
  const { head, files: dirty } = await readDirtyWork(all.journal, options.paths);
  const files = chosenFiles(dirty, idsIn, all.nameOf, options.until);
  if (files.length === 0) throw noWork('nothing_to_undo', chosen[0], options.paths);
  requireApart(files, idsIn, all.nameOf, 'undo');

  const plan = (file: FileWork) => {
    requireApart([file], idsIn, all.nameOf, 'undo');
    const ids = idsIn(file.path);
    const weave = undo(file.weave, certainlyBy(ids), file.at + 1);
    return file.form.has([...onDisk(file.weave), ...onDisk(weave)]) ? { weave, call: { undo: ids } } : undefined;
  };
  const result: UndoneWork = { name: chosen[0].name, undone: [], counts: {}, previews: [], left: [] };
  for (const file of files) {
    const { path, weave } = file;
    const ids = idsIn(path);
    const planned = plan(file);
    if (!planned) result.left.push({ path, reason: 'too_large' });
    else if (weave.flatMap(strokesOf).some(({ session, likely }) => likely && ids.includes(session ?? '')))
      result.left.push({ path, reason: 'likely' });
    if (!planned || sameTokens(tidy(onDisk(planned.weave)), onDisk(weave))) continue;

    result.undone.push(path);
    result.counts[path] = countsOf(weave, chosen[0].id);
    if (options.dryRun) result.previews.push(sidesWith(file, onDisk(weave), tidy(onDisk(planned.weave))));
  }

  if (options.dryRun) return result;
  result.undone = await rewriteFiles(all.journal, files, plan, 'remit undo');
  const undone = files.filter(({ path }) => result.undone.includes(path));
  for (const path of await unstage(all.journal, head, undone, idsIn)) result.left.push({ path, reason: 'staged' });

  const own = ownSession(context, all);
  const losers = result.undone.flatMap((path) => idsIn(path).map((session) => ({ session, path })));
  for (const [id, paths] of bySession(losers))
    if (id !== own?.id)
      tellSession(
        all.journal,
        id,
        oneLine(`This session's changes to ${some(paths, 8)} were undone. Those files differ from what it last read.`),
      );
  return result;
}

/** A file that was staged whole is staged as it is now, or the next commit would bring the lines back. Gives those staged in part. */
async function unstage(
  { location }: Journal,
  head: string,
  files: readonly FileWork[],
  idsIn: Chosen,
): Promise<string[]> {
  const paths = files.map(({ path }) => path);
  const [staged, committed] = await Promise.all([stagedEntries(location, paths), entriesAt(location, head, paths)]);
  const changed = files.filter(({ path }) => !isSameEntry(staged.get(path), committed.get(path)));
  const before = await entriesWith(head, changed, () => () => true);
  const whole = changed.filter(({ path }, index) => isSameEntry(staged.get(path), before[index]));
  const allButUndone = ({ path }: FileWork): Choice => {
    const isUndone = certainlyBy(idsIn(path));
    return (stroke) => !isUndone(stroke);
  };
  await stageEntries(location, await entriesWith(head, whole, allButUndone));
  return changed.filter((file) => !whole.includes(file)).map(({ path }) => path);
}
