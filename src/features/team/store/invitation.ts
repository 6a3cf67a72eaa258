// A committed file tells other clones that the team shares its ledger, with no need for the network.
import path from 'node:path';
import { readText, replaceFile, statOf, storedText } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { listRemotes } from '../../../base/git/remotes';

export const TEAM_FILE = '.remit/team.json';

const answerFile = ({ stateDir }: Location) => path.join(stateDir, 'team-answer.json');

/** Gives false when the file is there already. */
export function writeInvitation({ root }: Location, remote: string | undefined): boolean {
  const file = path.join(root, TEAM_FILE);
  if (statOf(file)) return false;
  replaceFile(file, `${JSON.stringify({ kind: 'team', version: 1, remote }, null, 2)}\n`);
  return true;
}

/** The remote to offer, unless this clone has answered. The file can only pick among the clone's own remotes. */
export async function readInvitation(location: Location): Promise<string | undefined> {
  const text = readText(path.join(location.root, TEAM_FILE));
  if (text === undefined || statOf(answerFile(location))) return undefined;
  const named = /"remote"\s*:\s*"([^"]*)"/.exec(text)?.[1];
  const remotes = await listRemotes(location);
  return [named, 'origin', remotes[0]].find((name) => name !== undefined && remotes.includes(name));
}

export function noteAnswered(location: Location): void {
  replaceFile(answerFile(location), storedText({}));
}
