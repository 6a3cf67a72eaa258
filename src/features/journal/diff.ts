import { diffFiles, type FileDiff, patchText } from '../../base/git/patch';
import { emptyTree, type TreeEntry, withEntries } from '../../base/git/trees';
import type { Context } from '../../core/context';
import { noWork, openSessions, requireSessions, selectedSessions, type Selection } from './choose';
import { chosenFiles, filesOf, requireCommittable } from './rules/selection';
import { bySessions, type Choice, dependenciesOf, strokesOf, withChanges } from './rules/weave';
import { type FileWork, isIn, readDirtyWork, readWork } from './work';

/** These files as HEAD has them, with the chosen changes. */
export async function entriesWith(
  head: string,
  files: readonly FileWork[],
  choiceFor: (file: FileWork) => Choice,
): Promise<TreeEntry[]> {
  const entries: TreeEntry[] = [];
  for (const file of files) entries.push(await file.form.toEntry(withChanges(file.weave, choiceFor(file)), head));
  return entries;
}

/** The sessions on whose lines these have built, in one file. */
const below = ({ weave }: FileWork, ids: readonly (string | null)[]) =>
  dependenciesOf(weave).flatMap(({ later, earlier }) =>
    ids.includes(later) && !ids.includes(earlier) ? [earlier] : [],
  );

/** A side that is undefined is an absent file. */
export interface FileSides {
  path: string;
  before?: Buffer;
  after?: Buffer;
}

export function sidesWith({ path, form }: FileWork, ...sides: [before: string[], after: string[]]): FileSides {
  const [before, after] = sides.map((tokens) =>
    form.has(tokens) ? form.stored(tokens) : Buffer.from('(Too large to show)'),
  );
  return { path, before, after };
}

/** The change that `diffSession` gives, as whole files. Null is nobody known. */
export async function changesOf(
  context: Context,
  ids: readonly (string | null)[],
  paths: readonly string[],
): Promise<FileSides[]> {
  const { files } = await readWork(requireSessions(context).journal, paths);
  return filesOf(files, ids).map((file) => {
    const textWith = (own: readonly (string | null)[]) =>
      withChanges(file.weave, bySessions([...own, ...below(file, ids)]));
    return sidesWith(file, textWith([]), textWith(ids));
  });
}

/** A session's change against HEAD. Where it built on another's, it is shown on top of that. */
export async function diffSession(
  context: Context,
  selection: Selection,
): Promise<{ name: string; patch: string; files: FileDiff[] }> {
  const all = await openSessions(context);
  const { location } = context.snapshot;
  const [{ id, name }] = selectedSessions(context, all, selection).chosen;
  const work = await readDirtyWork(all.journal, selection.paths);
  const files = filesOf(work.files, [id]);

  const nothing = await emptyTree(location);
  const treeFor = async (own: string[]) =>
    withEntries(
      location,
      nothing,
      await entriesWith(work.head, files, (file) => bySessions([...own, ...below(file, [id])])),
    );
  const [before, after] = [await treeFor([]), await treeFor([id])];
  return { name, patch: await patchText(location, before, after), files: await diffFiles(location, before, after) };
}

/** What `commit` would commit, and the files that hold anyone else's changes. It refuses where `commit` would. */
export async function workOfSession(context: Context, selection: Selection, exclude: readonly string[] = []) {
  const all = await openSessions(context);
  const { chosen, idsIn } = selectedSessions(context, all, selection);
  const { head, files, unseen } = await readDirtyWork(all.journal);
  const wanted = files.filter(
    ({ path }) => isIn(selection.paths)(path) && (exclude.length === 0 || !isIn(exclude)(path)),
  );
  const own = chosenFiles(wanted, idsIn, all.nameOf, selection.until);
  if (own.length === 0) throw noWork('nothing_to_deliver', chosen[0]);
  requireCommittable(own, idsIn, all.nameOf, context.caller.agent !== undefined);
  const choiceFor = ({ path }: FileWork) => bySessions(idsIn(path));
  const others = files.filter((file) => !own.includes(file) || !file.weave.flatMap(strokesOf).every(choiceFor(file)));
  const entries = await entriesWith(head, own, choiceFor);
  return { session: chosen[0], head, entries, others: [...others.map(({ path }) => path), ...unseen] };
}
