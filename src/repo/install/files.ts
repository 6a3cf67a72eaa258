import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { errorCode, RemitError } from '../../model/errors';

/** The file's text with its byte order mark, or nothing when it does not exist. */
export function readSettings(file: string): string | undefined {
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
    if (!text.includes('\0')) return text;
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT') return undefined;
    if (code === 'EISDIR') throw unusable(file, 'is a folder. Move it away');
    if (code === 'ENOTDIR')
      throw unusable(file, 'cannot be made, because a file has the name of its folder. Move that away');
    if (code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
  }
  throw unusable(file, 'is not UTF-8 text. Save it as UTF-8');
}

const unusable = (file: string, cause: string) =>
  new RemitError('input', 'settings_unreadable', `${file} ${cause} and run this again.`, { file });

/** Like `readSettings`, for a file that may be anything, such as a compiled hook. */
export function peek(file: string): string {
  try {
    return readSettings(file) ?? '';
  } catch {
    return '';
  }
}

/** Where a write to `file` would land. The file need not exist. */
export function realLocation(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  return path.join(realLocation(path.dirname(file)), path.basename(file));
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(realLocation(folder), realLocation(file));
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** The folders that writing `file` would make. */
export function missingFolders(file: string): number {
  const folder = path.dirname(file);
  return fs.existsSync(folder) ? 0 : 1 + missingFolders(folder);
}

/** Replaces the file in one step, so that a running agent never reads half of it. Keeps a link and the file's mode. */
export function replaceFile(file: string, text: string, modeIfNew = 0o666): void {
  const target = realLocation(file);
  const mode = fs.statSync(target, { throwIfNoEntry: false })?.mode;
  const temporary = `${target}.${randomUUID()}.tmp`;
  fs.mkdirSync(path.dirname(target), { recursive: true });
  try {
    fs.writeFileSync(temporary, text, { mode: mode ?? modeIfNew });
    if (mode !== undefined) fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Removes the file, and up to `folders` folders above it while they are empty. */
export function removeFile(file: string, folders: number): void {
  fs.rmSync(file, { force: true });
  for (let folder = path.dirname(file); folders-- > 0 && fs.readdirSync(folder).length === 0;) {
    fs.rmdirSync(folder);
    folder = path.dirname(folder);
  }
}

export const existsOrIsLink = (file: string): boolean =>
  !canHoldNoFiles(path.dirname(file)) && fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;

/** True of `/dev/null`, which is how people turn git's hooks off. */
export const canHoldNoFiles = (folder: string): boolean => fs.existsSync(folder) && !fs.statSync(folder).isDirectory();

/** Whether git would run the file itself, and not something it links to. */
export function isRunnableFile(file: string): boolean {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  return stats?.isFile() === true && (process.platform === 'win32' || (stats.mode & 0o100) !== 0);
}
