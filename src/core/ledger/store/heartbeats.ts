import path from 'node:path';
import { readStored, replaceFile, statOf, storedText, touch } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';

export interface Heartbeat {
  at: string;
  agent?: string;
}

export const activityDir = ({ stateDir }: Location): string => path.join(stateDir, 'activity');

export const heartbeatFile = (location: Location, work: string) => path.join(activityDir(location), `${work}.json`);

/** Its time is the file's, so that a renewal need not write. */
export function readHeartbeat(location: Location, work: string): Heartbeat | undefined {
  const file = heartbeatFile(location, work);
  const stats = statOf(file);
  return stats && { at: new Date(Math.round(stats.mtimeMs)).toISOString(), agent: agentIn(file) };
}

export function writeHeartbeat(location: Location, work: string, { at, agent }: Heartbeat): void {
  replaceFile(heartbeatFile(location, work), storedText({ agent }));
  touch(heartbeatFile(location, work), Date.parse(at));
}

/** Without `agent`, the one that it names stays. */
export function renewHeartbeat(location: Location, work: string, agent: string | undefined): void {
  const file = heartbeatFile(location, work);
  if (!statOf(file) || (agent !== undefined && agent !== agentIn(file))) replaceFile(file, storedText({ agent }));
  touch(file);
}

const agentIn = (file: string) => (readStored(file) as Pick<Heartbeat, 'agent'> | undefined)?.agent;
