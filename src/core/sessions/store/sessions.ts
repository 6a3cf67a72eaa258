// A file for each conversation, whose time is that of its last activity. Those of one session have the same `id`.
import fs from 'node:fs';
import path from 'node:path';
import type { AgentId } from '../../../agents/agentEvents';
import { createOnce, ifPresent, listFolder, readText, replaceFile, statOf, touch } from '../../../base/files/files';
import { gitDirOf, type Location, realPath } from '../../../base/git/location';
import { shortHash } from '../../../base/text/text';
import { idName } from '../../callers/store/bindings';
import { COPIED, PERSON, replacedSession, type Session } from '../rules/session';
import { type Journal, parseRecord } from './journal';

export interface SessionRecord extends Omit<Session, 'name' | 'conversations' | 'lastActivity'> {
  conversation?: AgentId;
  /** The worktree in which it was last at work. */
  root?: string;
}

export const sessionsDir = ({ dir }: Pick<Journal, 'dir'>): string => `${dir}/sessions`;

export const namesDir = ({ stateDir }: Location): string => path.join(stateDir, 'names');
const fileOf = (journal: Journal, id: AgentId | undefined) =>
  `${sessionsDir(journal)}/${id ? `${idName(id.session)}+${id.subagent === undefined ? '' : idName(id.subagent)}` : PERSON}`;

function recordIn(file: string): SessionRecord | undefined {
  const record = parseRecord(readText(file)) as Partial<SessionRecord> | undefined;
  return typeof record?.id === 'string' ? (record as SessionRecord) : undefined;
}

export const readSession = (journal: Journal, id: AgentId): SessionRecord | undefined => recordIn(fileOf(journal, id));

/** Whether an agent's hooks have ever run here. */
export const hasSessions = (journal: Journal): boolean => statOf(sessionsDir(journal)) !== undefined;

/** Oldest first. The person goes by `PERSON` here, since their name is git's to tell. */
export function readSessions(journal: Journal): Session[] {
  const sessions = new Map<string, Session>();
  const records = listFolder(sessionsDir(journal)).flatMap((name) => {
    const file = `${sessionsDir(journal)}/${name}`;
    const record = name.startsWith('.') ? undefined : recordIn(file);
    return record ? { ...record, lastActivity: statOf(file)?.mtimeMs ?? 0 } : [];
  });
  // A repository that is copied takes its journal along. One that is moved, or mounted elsewhere, leaves no original.
  const isCopy = (root?: string) =>
    root !== undefined &&
    root !== journal.location.root &&
    ![undefined, journal.location.gitDir].includes(gitDirOf(realPath(root)));
  for (const { conversation, root, ...record } of records.sort((a, b) => a.lastActivity - b.lastActivity)) {
    const own = conversation ? [conversation.subagent ?? conversation.session] : [];
    const conversations = [...(sessions.get(record.id)?.conversations ?? []), ...own];
    sessions.set(record.id, { ...record, name: record.id, conversations, ...(isCopy(root) && { ended: COPIED }) });
  }
  return [...sessions.values()].sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
}

/** Notes that a conversation is at work, and makes its session if it is new. `source` is why it started. */
export function noteAgent(journal: Journal, agent: string, id: AgentId, source = ''): SessionRecord {
  const file = fileOf(journal, id);
  const known = recordIn(file);
  const { root } = journal.location;
  if (known) return renew(file, known, root);
  const replaced =
    id.subagent === undefined && source ? replacedSession(readSessions(journal), agent, source, Date.now()) : undefined;
  const parent =
    id.subagent === undefined
      ? undefined
      : (readSession(journal, { session: id.session }) ?? noteAgent(journal, agent, { session: id.session })).id;
  const { title = '', claim } = replaced ?? {};
  const record = {
    id: replaced?.id ?? takeName(journal, agent, file),
    agent,
    title,
    claim,
    parent,
    conversation: id,
    root,
    since: replaced?.since ?? Date.now(),
  };
  // Of two hooks that come at once, one names the session.
  if (statOf(file) && !recordIn(file)) fs.rmSync(file, { force: true });
  return createOnce(file, JSON.stringify(record)) ? record : (recordIn(file) ?? record);
}

export function notePerson(journal: Journal): SessionRecord {
  const file = fileOf(journal, undefined);
  const known = recordIn(file);
  const { root } = journal.location;
  return known ? renew(file, known, root) : write(file, { id: PERSON, agent: null, title: '', root });
}

function renew(file: string, record: SessionRecord, root: string): SessionRecord {
  if (record.ended !== undefined || record.root !== root) return write(file, { ...record, ended: undefined, root });
  touch(file);
  return record;
}

function write(file: string, record: SessionRecord): SessionRecord {
  replaceFile(file, JSON.stringify(record));
  return record;
}

/** Changes a session, in the file of its latest conversation or of this one. */
export function changeSession(journal: Journal, record: SessionRecord, change: Partial<SessionRecord>): SessionRecord {
  return write(fileOf(journal, record.conversation), { ...record, ...change });
}

export function recordsOfSession(journal: Journal, id: string): SessionRecord[] {
  return listFolder(sessionsDir(journal)).flatMap((name) => {
    const record = name.startsWith('.') ? undefined : recordIn(`${sessionsDir(journal)}/${name}`);
    return record?.id === id ? record : [];
  });
}

export function removeSession(journal: Journal, id: string): void {
  for (const { conversation } of recordsOfSession(journal, id))
    fs.rmSync(fileOf(journal, conversation), { force: true });
}

/**
 * A name is a file that only one process can make. All worktrees draw from one series, which never goes back. Two hooks
 * that come at once for the same `record` get the same name.
 */
function takeName({ location }: Journal, agent: string, record: string): string {
  const folder = namesDir(location);

  const taken = listFolder(folder).map((name) =>
    name.startsWith(`${agent}-`) ? Number(name.slice(agent.length + 1)) || 0 : 0,
  );
  const key = shortHash(record);
  for (let n = taken.reduce((a, b) => Math.max(a, b), 1); ; n++) {
    const file = `${folder}/${agent}-${n}`;
    if ((!taken.includes(n) && createOnce(file, key)) || readText(file) === key) return `${agent}-${n}`;
  }
}

const newsFile = ({ dir }: Journal, id: string) => `${dir}/news/${id}`;

/** Leaves a sentence for a session's next hook. */
export function tellSession(journal: Journal, id: string, text: string): void {
  if (id === PERSON) return;
  fs.mkdirSync(`${journal.dir}/news`, { recursive: true });
  fs.appendFileSync(newsFile(journal, id), `${text}\n`);
}

/** Takes back what the session has not heard yet, where it ends in these words. */
export function withdrawNews(journal: Journal, id: string, ending: string): void {
  for (const text of takeNews(journal, id)) if (!text.endsWith(ending)) tellSession(journal, id, text);
}

export function takeNews(journal: Journal, id: string): string[] {
  const file = newsFile(journal, id);
  const text = statOf(file) && readText(file);
  if (text) ifPresent(() => fs.unlinkSync(file));
  return text?.split('\n').filter(Boolean) ?? [];
}
