import fs from 'node:fs';
import { ifPresent } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import type { FileMode } from '../rules/tokens';

/** A larger file gets a writer, but no copy. */
export const LARGEST_COPY = 16 << 20;

export const ABSENT = 'absent';

/** A working file at one moment. With no `size` it is absent. */
export interface DiskFile {
  /** It changes whenever the file does. It starts with the inode, which a move keeps. */
  signature: string;
  /** A time at which the file was like this. */
  at: number;
  size?: number;
  mode?: FileMode;
  permissions?: number;
  bytes?: Buffer;
}

export function statFile({ root }: Location, path: string): fs.Stats | undefined {
  const stats = ifPresent(() => fs.lstatSync(`${root}/${path}`, { throwIfNoEntry: false }));
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

export const diskSignature = (stats: fs.Stats | undefined): string =>
  stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : ABSENT;

/** The disk's clock is coarser than ours. */
const CLOCK_RESOLUTION_MS = 25;

/** Whether the file has surely not changed since then. A later change would show in its signature. */
export const changedBefore = (signature: string, time: number): boolean =>
  Number(signature.split(':')[3]) < time - CLOCK_RESOLUTION_MS;

const MOST_READS = 5;

/** Reads again while somebody writes. After that it settles for the last read, which the next look puts right. */
export function readDiskFile(location: Location, path: string): DiskFile {
  const file = `${location.root}/${path}`;
  for (let attempt = 1; ; attempt++) {
    const stats = statFile(location, path);
    const isLink = stats?.isSymbolicLink();
    const isRead = stats !== undefined && stats.size <= LARGEST_COPY;
    const bytes = isRead
      ? ifPresent(() => (isLink ? fs.readlinkSync(file, 'buffer') : fs.readFileSync(file)))
      : undefined;
    const [at, signature] = [Date.now(), diskSignature(stats)];
    if (signature !== diskSignature(statFile(location, path)) && attempt < MOST_READS) continue;
    if (!stats || (isRead && !bytes)) return { signature: ABSENT, at };
    const mode = isLink ? 'link' : stats.mode & 0o100 ? 'executable' : 'file';
    return { signature, at, size: bytes?.length ?? stats.size, mode, permissions: stats.mode & 0o666, bytes };
  }
}
