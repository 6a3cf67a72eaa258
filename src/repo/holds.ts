import path from 'node:path';
import type { Barrier } from '../model/verdict';
import { isAlive, listFolder, readStored } from './files';
import type { Location } from './location';

/** A hold that lasts as long as its process. */
interface Hold extends Barrier {
  pid: number;
  worktree: string;
}

export const holdsDir = ({ stateDir }: Location): string => path.join(stateDir, 'holds');

/** The exclusive action that has closed this worktree, if any. */
export function readBarrier(location: Location, worktree: string | undefined): Barrier | undefined {
  return listFolder(holdsDir(location))
    .map((name) => readStored(path.join(holdsDir(location), name)) as Hold | undefined)
    .find((hold) => hold !== undefined && hold.worktree === worktree && isAlive(hold.pid));
}
