// Where a worktree's journal is. It is local, only its user may read it, and it takes no lock.
import fs from 'node:fs';
import path from 'node:path';
import { RemitError } from '../../../base/errors';
import { readText, replaceFile } from '../../../base/files/files';
import { ensureStateDir, type Location } from '../../../base/git/location';

/** The journal's own format. It is no part of the ledger's, and is never shared. */
const FORMAT = 1;

export interface Journal {
  location: Location;
  dir: string;
}

export const journalDir = (localDir: string): string => `${localDir}${path.sep}journal`;
const formatFile = (dir: string) => `${dir}/format`;

/** Undefined where there is none, or git may not run. Throws `newer_format`. */
export function findJournal(location: Location): Journal | undefined {
  const dir = journalDir(location.localDir);
  const text = location.kind === 'plain' || !location.trusted ? undefined : readText(formatFile(dir));
  if (text === undefined) return undefined;
  if (Number(text) > FORMAT) {
    const message = `The journal in ${dir} was written by a newer Remit, so this one records no edits. Update Remit.`;
    throw new RemitError('environment', 'newer_format', message);
  }
  return { location, dir };
}

/** Makes the journal where there is none. The worktree must have git. */
export function ensureJournal(location: Location): Journal {
  const found = findJournal(location);
  if (found) return found;
  const dir = journalDir(location.localDir);
  ensureStateDir(location);
  fs.mkdirSync(location.localDir, { recursive: true });
  fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
  replaceFile(formatFile(dir), `${FORMAT}\n`);
  return { location, dir };
}

/** Undefined for what a kill or a full disk has cut short. */
export function parseRecord(text: string | undefined): object | undefined {
  try {
    const value: unknown = JSON.parse(text ?? '');
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
