import { hasObject } from './history';
import type { Location } from './location';
import { git, gitBytes } from './run';

/** The content of each id or `commit:path`, for the price of one process. Undefined where that is no file. */
export async function readBlobs(location: Location, names: readonly string[]): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  const output = await gitBytes(location, ['cat-file', '--batch'], { input: `${names.join('\n')}\n` });
  let at = 0;
  return names.map(() => {
    const start = output.indexOf('\n', at) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString('latin1', at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return type === 'blob' ? output.subarray(start, at - 1) : undefined;
  });
}

/** A file of a commit or tree as a checkout would write it, or undefined when it is not there. */
export async function fileAt(location: Location, revision: string, file: string): Promise<Buffer | undefined> {
  const name = `${revision}:${file}`;
  return (await hasObject(location, name)) ? gitBytes(location, ['cat-file', '--filters', name]) : undefined;
}

/** Stores content exactly as it is. */
export const writeBlob = (location: Location, input: Uint8Array | string): Promise<string> =>
  git(location, ['hash-object', '-w', '--stdin', '--no-filters'], { input });

/** Stores a file's new content as `git add` would, where the blob `earlier` is what it held before. */
export async function writeFileBlob(
  location: Location,
  file: string,
  input: Uint8Array | string,
  earlier: string | undefined,
): Promise<string> {
  // `git add` leaves the line ends of a file that was committed with CRLF, but `hash-object` does not look.
  const [stored] = await readBlobs(location, earlier === undefined ? [] : [earlier]);
  if (earlier !== undefined && stored?.includes('\r\n')) {
    const checkedOut = await gitBytes(location, ['cat-file', '--filters', `--path=${file}`, earlier]);
    if (checkedOut.equals(stored)) return writeBlob(location, input);
  }
  return git(location, ['hash-object', '-w', '--stdin', `--path=${file}`], { input });
}

/** What `git add` would store of this content. */
export async function asStored(location: Location, file: string, content: Uint8Array): Promise<Buffer> {
  return gitBytes(location, ['cat-file', 'blob', await writeFileBlob(location, file, content, undefined)]);
}

/** What a checkout would write for this stored content. */
export async function asCheckedOut(location: Location, file: string, stored: Uint8Array): Promise<Buffer> {
  return gitBytes(location, ['cat-file', '--filters', `--path=${file}`, await writeBlob(location, stored)]);
}

/** Stores a working file, however large, as `git add` would. */
export const writeBlobFromDisk = (location: Location, file: string): Promise<string> =>
  git(location, ['hash-object', '-w', '--', file]);
