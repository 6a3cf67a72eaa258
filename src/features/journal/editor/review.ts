import path from 'node:path';
import { inform } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { showChange, showChanges, type TextChange } from '../../../hosts/editor/texts';
import { changesOf, type FileSides } from '../diff';
import type { SessionWork } from './subject';

/** More would only make the editor slow. */
const MOST_FILES = 500;

export const changesIn = (repository: Repository, files: readonly FileSides[]): TextChange[] =>
  files.map(({ path: file, ...sides }) => ({ ...sides, file: repository.uri(file) }));

/** Opens a session's changes, without anyone else's lines. */
export async function review({ session, ids, paths }: SessionWork, isOneFile = false): Promise<void> {
  const { repository, name } = session;
  const changes = changesIn(repository, await changesOf(repository, ids, paths.slice(0, MOST_FILES)));
  const [first] = changes;
  if (first && isOneFile) await showChange(`${path.basename(first.file.path)} (${name})`, first);
  else await showChanges(`Changes of ${name}`, changes);
  if (paths.length > MOST_FILES) inform(`This shows the first ${MOST_FILES} of ${paths.length} files.`);
}
