import path from 'node:path';
import { readBytes, statOf } from '../../../base/files/files';
import { hashFile, sha256 } from '../../../base/files/hashes';
import { listWithGit } from '../../../base/git/listing';
import type { Location } from '../../../base/git/location';
import type { FileHash } from '../../../base/paths/change';
import { covers } from '../../../base/paths/match';
import type { Input } from '../../../core/contracts/rules/types';

/** The files that these inputs name now, with their hashes. A folder or a pattern stands for the files it covers. */
export async function hashInputs(location: Location, inputs: readonly Input[]): Promise<FileHash[]> {
  const patterns = inputs.map((input) => input.path);
  const files = patterns.filter((pattern) => statOf(path.join(location.root, pattern))?.isFile());
  const listed = files.length < patterns.length ? await listWithGit(location) : [];
  const covered = listed.filter((file) => covers(patterns, file, location));
  const hashes: FileHash[] = [];
  for (const file of [...new Set([...files, ...covered])].sort()) {
    const content = readInput(location, file);
    const hash = content ? inputHash(content) : await hashFile(path.join(location.root, file));
    hashes.push({ path: file, sha256: hash });
  }
  return hashes;
}

const LARGEST_TEXT = 8 << 20;

/** An input's content; undefined when it is absent, or too large to be text. */
export function readInput({ root }: Location, file: string): Buffer | undefined {
  const stats = statOf(path.join(root, file));
  return stats?.isFile() && stats.size <= LARGEST_TEXT ? readBytes(path.join(root, file)) : undefined;
}

/** Text is hashed with LF line ends, so that every checkout of it has one hash. */
export function inputHash(content: Buffer): string {
  if (content.length > LARGEST_TEXT || !content.includes('\r\n') || content.includes(0)) return sha256(content);
  return sha256(Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
}

/** The pinned inputs whose content differs. A checkout's line ends do not count as a difference. */
export function driftedPins({ root }: Location, inputs: readonly Input[]): string[] {
  return inputs
    .filter((input) => {
      if (input.sha256 === undefined) return false;
      const content = readBytes(path.join(root, input.path))?.toString('latin1');
      const forms =
        content === undefined ? [] : [content, content.replace(/\r\n/g, '\n'), content.replace(/\r?\n/g, '\r\n')];
      return !forms.some((form) => sha256(Buffer.from(form, 'latin1')) === input.sha256?.toLowerCase());
    })
    .map((input) => input.path);
}
