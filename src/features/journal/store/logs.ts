// Each file has a folder of its own, with its log and its copies. So a hook's work does not grow with the journal.
import fs from 'node:fs';
import {
  bestEffort,
  ifPresent,
  listFolder,
  readBytes,
  readText,
  replaceFile,
  statOf,
  touch,
} from '../../../base/files/files';
import { shortHash } from '../../../base/text/text';
import { type Journal, parseRecord } from '../../../core/sessions/store/journal';
import type { Entry, VersionEntry } from '../rules/entries';

export const filesDir = ({ dir }: Journal): string => `${dir}/files`;
export const folderOf = (journal: Journal, path: string): string => `${filesDir(journal)}/${shortHash(path)}`;
const seenFile = ({ dir }: Journal, path: string) => `${dir}/seen/${shortHash(path)}`;

export const logSize = (journal: Journal, path: string): number | undefined =>
  statOf(`${folderOf(journal, path)}/log`)?.size;

export const hasLog = (journal: Journal, path: string): boolean => logSize(journal, path) !== undefined;

export const readFileLog = (journal: Journal, path: string): Entry[] => readLogIn(folderOf(journal, path)).entries;

/** Tells, without parsing it, whether a file's log can hold lines of such a session. A moved file may hold anyone's. */
export function mayHoldWork(journal: Journal, path: string, isWanted: (session: string) => boolean): boolean {
  const text = readText(`${folderOf(journal, path)}/log`) ?? '';
  return text.includes('"movedFrom":') || [...new Set(text.match(/(?<="session":")[^"]+/g))].some(isWanted);
}

export function readLogIn(folder: string): { entries: Entry[]; path?: string; damaged: number } {
  const lines = (readText(`${folder}/log`) ?? '').split('\n').filter(Boolean);
  const entries = lines
    .map((line) => parseRecord(line) as Entry | undefined)
    .filter((entry) => typeof entry?.at === 'number') as Entry[];
  return {
    entries,
    path: entries.find((entry) => entry.kind === 'version')?.path,
    damaged: lines.length - entries.length,
  };
}

export const allFolders = (journal: Journal): string[] =>
  listFolder(filesDir(journal)).map((name) => `${filesDir(journal)}/${name}`);

/** One write, which starts a new line, so that one that was cut short spoils no later one. */
export function appendLog(journal: Journal, path: string, entries: readonly Entry[]): void {
  const text = entries.map((entry) => `\n${JSON.stringify(entry)}`).join('');
  inFolder(folderOf(journal, path), 'log', (file) => fs.appendFileSync(file, `${text}\n`));
  // An editor watches this one folder's time instead of every log.
  bestEffort(() => touch(filesDir(journal)));
}

/** Gives the copy's name. */
export function writeCopy(journal: Journal, path: string, at: number, bytes: Uint8Array): string {
  const name = `${at}-${process.pid}`;
  inFolder(folderOf(journal, path), name, (file) => fs.writeFileSync(file, bytes));
  return name;
}

/** Undefined when the copy is gone or was cut short. */
export function readCopy(journal: Journal, { path, copy, size }: VersionEntry): Buffer | undefined {
  const bytes = copy === undefined || /[^\d-]/.test(copy) ? undefined : readBytes(`${folderOf(journal, path)}/${copy}`);
  return bytes?.length === size ? bytes : undefined;
}

function inFolder(folder: string, name: string, write: (file: string) => void): void {
  if (!statOf(folder)) fs.mkdirSync(folder, { recursive: true });
  write(`${folder}/${name}`);
}

/** The last version of a file, kept at hand until git finds the file clean. */
export interface Seen extends VersionEntry {
  /** When the signature was last held against the content. */
  checked: number;
}

export const readSeen = (journal: Journal, path: string): Seen | undefined => seenIn(seenFile(journal, path));

export const allSeen = ({ dir }: Journal): Seen[] =>
  listFolder(`${dir}/seen`).flatMap((name) => (name.startsWith('.') ? [] : (seenIn(`${dir}/seen/${name}`) ?? [])));

function seenIn(file: string): Seen | undefined {
  const seen = parseRecord(readText(file)) as Partial<Seen> | undefined;
  return typeof seen?.at === 'number' && typeof seen.path === 'string' ? (seen as Seen) : undefined;
}

export function writeSeen(journal: Journal, seen: Seen): void {
  replaceFile(seenFile(journal, seen.path), JSON.stringify(seen));
}

export function removeSeen(journal: Journal, path: string): void {
  ifPresent(() => fs.unlinkSync(seenFile(journal, path)));
}
