// Whose uncommitted lines a sweep would take.
import { readBytes, statOf } from '../../base/files/files';
import type { WorktreeStatus } from '../../base/git/status';
import type { Journal } from '../../core/sessions/store/journal';
import { filesOf } from '../journal/rules/selection';
import { writersOverwritten } from '../journal/rules/takings';
import { modeOf } from '../journal/rules/tokens';
import { onDisk, writersOfWeave } from '../journal/rules/weave';
import { weavesOnIndex, writersBetween } from '../journal/staged';
import { LARGEST_COPY } from '../journal/store/disk';
import { hasLog, mayHoldWork } from '../journal/store/logs';
import { type FileWork, readWork } from '../journal/work';
import type { Sweep } from './rules/threat';

/** By path. A file of which the journal knows nothing is nobody's. `isWanted` spares the replay of others' files. */
export async function writersAtStake(
  journal: Journal,
  sweep: Sweep,
  paths: readonly string[],
  { head, staged }: WorktreeStatus,
  { session, isWanted }: { session: string; isWanted: (id: string | null, path: string) => boolean },
): Promise<Map<string, (string | null)[]>> {
  const unseen = paths.filter((path) => !hasLog(journal, path));
  const worth = paths.filter(
    (path) => hasLog(journal, path) && (isWanted(null, path) || mayHoldWork(journal, path, (id) => isWanted(id, path))),
  );
  const { files } = await readWork(journal, worth, { head });
  const isPartial = sweep.takes === 'staged' || sweep.takes === 'unstaged';
  const partly = isPartial ? files.filter(({ path }) => staged.has(path)) : [];
  const onIndex = await weavesOnIndex(journal.location, partly);

  const writers = new Map<string, (string | null)[]>(unseen.map((path) => [path, [null]]));
  for (const file of files) writers.set(file.path, await writersLosing(file, sweep.leaves, session));
  if (sweep.takes === 'staged') for (const [path, ids] of writersBetween(partly, onIndex)) writers.set(path, ids);
  else for (const file of onIndex) writers.set(file.path, await writersLosing(file, undefined, session));
  return new Map([...writers].map(([path, ids]) => [path, ids.filter((id) => isWanted(id, path))]));
}

async function writersLosing(file: FileWork, leaves: Sweep['leaves'], session: string): Promise<(string | null)[]> {
  const bytes = leaves && ('text' in leaves ? Buffer.from(leaves.text) : smallFile(leaves.copyOf));
  if (!bytes) return writersOfWeave(file.weave).filter((id) => filesOf([file], [id]).length > 0);
  const tokens = await file.form.ofDisk({ bytes, size: bytes.length, signature: '', mode: modeOf(onDisk(file.weave)) });
  return writersOverwritten(file.weave, tokens, session, file.at, 'targeted' in leaves && leaves.targeted);
}

function smallFile(file: string): Buffer | undefined {
  const stats = statOf(file);
  return stats?.isFile() && stats.size <= LARGEST_COPY ? readBytes(file) : undefined;
}
