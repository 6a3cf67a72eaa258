// The message of each session's last refused commit, for the command that it is given instead.
import path from 'node:path';
import { replaceFile } from '../../../base/files/files';
import type { Journal } from '../../../core/sessions/store/journal';

export const messageFile = ({ dir }: Journal, session: string): string => path.join(dir, 'messages', session);

/** Gives the file's path from the root. */
export function keepMessage(journal: Journal, session: string, message: string): string {
  const file = messageFile(journal, session);
  replaceFile(file, `${message}\n`);
  return path.relative(journal.location.root, file).replaceAll(path.sep, '/');
}
