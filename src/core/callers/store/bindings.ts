// What Remit remembers of each agent's conversation, in local files that all worktrees share.
import fs from 'node:fs';
import path from 'node:path';
import type { AgentId } from '../../../agents/agentEvents';
import { createOnce, listFolder, readStored, replaceFile, statOf, storedText } from '../../../base/files/files';
import type { Location } from '../../../base/git/location';
import { slug } from '../../../base/text/slug';

const KEPT_MS = 30 * 86_400_000;
const BINDING = '.binding';

/** An agent's id as part of a file name. The usual kind spares a hook the cost of `slug`'s Unicode tables. */
export const idName = (id: string): string => (/^[\w-]{5,48}$/.test(id) ? id : slug(id));

const conversationsDir = ({ stateDir }: Location) => path.join(stateDir, 'sessions');
const folderOf = (location: Location, session: string) => path.join(conversationsDir(location), idName(session));
const fileOf = (location: Location, { session, subagent }: AgentId, extension: string) =>
  path.join(folderOf(location, session), (subagent === undefined ? 'main' : `sub-${idName(subagent)}`) + extension);
const claimIn = (file: string) => (readStored(file) as { claim: string } | undefined)?.claim;

/** The id of the claim that this agent made or resumed. A subagent has its parent's until it makes its own. */
export function readBinding(location: Location, id: AgentId): string | undefined {
  const own = claimIn(fileOf(location, id, BINDING));
  return own ?? (id.subagent === undefined ? undefined : readBinding(location, { session: id.session }));
}

/** The bindings of a conversation and of all its subagents. */
function readBindings(location: Location, session: string): string[] {
  const folder = folderOf(location, session);
  return listFolder(folder).flatMap((name) => (name.endsWith(BINDING) && claimIn(path.join(folder, name))) || []);
}

export function writeBinding(location: Location, id: AgentId, claim: string): void {
  replaceFile(fileOf(location, id, BINDING), storedText({ claim }));
}

/** The keys of the notices that this agent has been given. */
export function readTold(location: Location, id: AgentId): string[] {
  return (readStored(fileOf(location, id, '.told')) as { keys: string[] } | undefined)?.keys ?? [];
}

export function writeTold(location: Location, id: AgentId, keys: readonly string[]): void {
  replaceFile(fileOf(location, id, '.told'), storedText({ keys }));
}

/** Two entries that answer one event run within this time. */
const SAME_EVENT_MS = 5000;

/** Notes a start, and tells whether another installed entry has just reported the same. */
export function isRepeatedStart(location: Location, id: AgentId, key: string): boolean {
  const file = fileOf(location, id, `.${key}.start`);
  if (Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > SAME_EVENT_MS) fs.rmSync(file, { force: true });
  return !createOnce(file, '');
}

/** No event says that a conversation is over for good, so old ones go once none of their claims `isLive`. */
export function removeOldConversations(location: Location, isLive: (claim: string) => boolean): void {
  for (const name of listFolder(conversationsDir(location))) {
    const folder = path.join(conversationsDir(location), name);
    const isOld = Date.now() - (statOf(folder)?.mtimeMs ?? Infinity) > KEPT_MS;
    if (isOld && !readBindings(location, name).some(isLive)) fs.rmSync(folder, { recursive: true, force: true });
  }
}
