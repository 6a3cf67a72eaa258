import { createHash } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { RemitError } from '../../model/errors';
import { peek, removeFile, replaceFile } from './files';
import type { Site } from './site';

const VERSION = 1;

const schema = z.object({
  /** Absent when the file did not exist. */
  before: z.string().optional(),
  after: z.string(),
  madeFolders: z.number(),
});

/** What a file held before an install and after it, so that an uninstall can put back the very bytes. */
export type Original = z.infer<typeof schema>;

/** A damaged record counts as none: Remit's entries can be taken out without it. */
export function readOriginal(site: Site, file: string): Original | undefined {
  let stored: unknown;
  try {
    stored = JSON.parse(peek(recordFile(site, file)));
  } catch {
    return undefined;
  }
  if ((z.object({ version: z.number() }).safeParse(stored).data?.version ?? VERSION) > VERSION) {
    throw new RemitError('environment', 'newer_format', `A newer Remit installed ${file}. Update Remit.`);
  }
  return schema.safeParse(stored).data;
}

/** Settings may hold tokens, so only their owner may read the copy. */
export function saveOriginal(site: Site, file: string, original: Original): void {
  replaceFile(recordFile(site, file), JSON.stringify({ version: VERSION, ...original }), 0o600);
}

export function forgetOriginal(site: Site, file: string): void {
  if (peek(recordFile(site, file))) removeFile(recordFile(site, file), 1);
}

const recordFile = (site: Site, file: string): string =>
  path.join(site.stateDir, 'installed', `${createHash('sha256').update(file).digest('hex').slice(0, 16)}.json`);
