import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Location } from './location';
import { withOptions } from './run';

/** Gives `use` the worktree with an index of its own, empty at first, and a folder that goes with it afterwards. */
export async function withTemporaryIndex<T>(
  location: Location,
  use: (indexed: Location, folder: string) => Promise<T>,
): Promise<T> {
  return withTemporaryFolder((folder) => {
    const env = { GIT_INDEX_FILE: path.join(folder, 'index') };
    return use(withOptions(location, { env, settings: bareIndexSettings(folder) }), folder);
  });
}

/** An index that holds every file, leaves nothing in the git folder, and fires none of the user's hooks. */
export const bareIndexSettings = (folder: string): Record<string, string> => ({
  'core.splitIndex': 'false',
  'core.fsmonitor': 'false',
  'core.sparseCheckout': 'false',
  'core.ignoreStat': 'false',
  'core.hooksPath': path.join(folder, 'no-hooks'),
});

export async function withTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'remit-index-'));
  try {
    return await use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
