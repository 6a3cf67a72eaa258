// What Remit has put among git's own refs and settings.
import fs from 'node:fs';
import path from 'node:path';
import { bestEffort } from '../files/files';
import type { Location } from './location';
import { git, gitOrNone } from './run';

export const remitRefs = async (location: Location, folder = 'refs/remit'): Promise<string[]> =>
  (await git(location, ['for-each-ref', '--format=%(refname)', folder])).match(/\S+/g) ?? [];

export async function deleteRemitRefs(location: Location): Promise<void> {
  const input = (await remitRefs(location)).map((ref) => `delete ${ref}\n`).join('');
  if (input) await git(location, ['update-ref', '--stdin'], { input });
  // Git leaves the empty folder.
  bestEffort(() => fs.rmdirSync(path.join(location.commonDir, 'refs', 'remit')));
}

/** The keys in the repository's own config. */
export async function remitSettings(location: Location): Promise<string[]> {
  const keys = await gitOrNone(location, [
    'config',
    '--local',
    '--name-only',
    '--get-regexp',
    '^remit\\.|^branch\\..*\\.remit$',
  ]);
  return [...new Set(keys?.split('\n'))];
}

export async function unsetSettings(location: Location, keys: readonly string[]): Promise<void> {
  for (const key of keys) await git(location, ['config', '--local', '--unset-all', key]);
}
