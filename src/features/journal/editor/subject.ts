// Which session a command is about.
import * as vscode from 'vscode';
import { count, some } from '../../../base/text/text';
import { pathIn } from '../../../core/paths';
import { isAgent, PERSON } from '../../../core/sessions/rules/session';
import { inform, noIcons } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import type { Selection } from '../choose';
import type { Part } from '../rules/parts';
import type { LineCounts } from '../rules/selection';
import type { ShownSession } from './follower';
import { LiveSessions } from './live';

/** A row of the Sessions view is one. A program may pass a session's name instead. */
export interface SessionRef {
  repository: Repository;
  session: string | null;
  /** Stands for `repository` in a link, which holds only JSON. */
  root?: string;
  /** Only these files. */
  paths?: string[];
}

export type SessionArgument = Partial<SessionRef> | string | undefined;

/** A session with its subagents, whose work goes wherever its own does. */
export interface SessionWork {
  session: ShownSession;
  ids: (string | null)[];
  parts: Part[];
  paths: string[];
}

export interface SessionNeed {
  title: string;
  fits: (work: SessionWork) => boolean;
  none: string;
}

export const NO_CHANGES = 'No session has uncommitted changes.';

export const hasOwnLines = ({ session, parts }: SessionWork): boolean => session.id !== null && parts.length > 0;

export function workWithSubagents(
  session: ShownSession,
  all: readonly ShownSession[],
  within?: readonly string[],
): SessionWork {
  const family = all.filter(
    (other) => other === session || (other.repository === session.repository && other.parent === session.id),
  );
  const parts = family.flatMap((member) => member.parts).filter(({ path }) => within?.includes(path) ?? true);
  return { session, ids: family.map(({ id }) => id), parts, paths: [...new Set(parts.map(({ path }) => path))].sort() };
}

export function selectionOf({ session, ids, paths }: SessionWork): Selection {
  return {
    session: session.id ?? undefined,
    with: ids.flatMap((id) => (id === null || id === session.id ? [] : id)),
    paths,
  };
}

export async function pickSession(
  live: LiveSessions,
  argument: SessionArgument,
  need: SessionNeed,
): Promise<SessionWork | undefined> {
  const all = await live.fresh();
  const given: Partial<SessionRef> = typeof argument === 'string' ? { session: argument } : (argument ?? {});
  const isMeant = ({ id, name, repository }: ShownSession) =>
    given.session === undefined ||
    ([id, name].includes(given.session) &&
      (given.repository?.root ?? given.root ?? repository.root) === repository.root);
  const fitting = all
    .filter(isMeant)
    .map((session) => workWithSubagents(session, all, given.paths))
    .filter(need.fits);
  if (fitting.length === 0)
    inform(given.session === undefined ? need.none : 'That session has no such changes any more.');
  if (fitting.length === 0 || (given.session !== undefined && fitting.length === 1)) return fitting[0];
  return (await vscode.window.showQuickPick(fitting.map(itemOfWork), { title: need.title, matchOnDetail: true }))?.work;
}

export const itemOfWork = (work: SessionWork): vscode.QuickPickItem & { work: SessionWork } => ({
  label: noIcons(work.session.name),
  description: noIcons(
    [changeWords(work), stateWords(work.session), placeWords(work.session)].filter(Boolean).join(' · '),
  ),
  detail: noIcons(work.session.title) || undefined,
  work,
});

export function countWords(parts: readonly LineCounts[]): string {
  const sum = (key: keyof LineCounts) => parts.reduce((total, part) => total + part[key], 0);
  return sum('added') + sum('removed') > 0 ? `+${sum('added')} −${sum('removed')}` : '';
}

/** The journal has no counts for a file that it has never seen. */
export function changeWords({ session, parts, paths }: SessionWork): string {
  return paths.length === 0 ? 'no changes' : (session.id !== null && countWords(parts)) || count(paths.length, 'file');
}

export const stateWords = ({ id, state }: ShownSession): string => (id === null ? '' : id === PERSON ? 'you' : state);

/** Where a window shows several worktrees, or the session's is not the open folder. */
export function placeWords({ repository }: { repository: Repository }): string {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const isTheFolder =
    folders.length === 1 && pathIn(repository.snapshot.location, folders[0]?.uri.fsPath ?? '') !== undefined;
  return isTheFolder ? '' : `in ${repository.name}`;
}

const LONGEST_IN_A_SENTENCE = 32;

/** A session's name, with the start of its title where it has one. */
export function titled({ name, title }: Pick<ShownSession, 'name' | 'title'>): string {
  const start =
    title.length > LONGEST_IN_A_SENTENCE ? `${title.slice(0, LONGEST_IN_A_SENTENCE).replace(/ \S*$/, '')}…` : title;
  return title ? `${name} (${start})` : name;
}

/** "your changes", or "the changes of claude-1". */
export const whoseChanges = (ids: readonly (string | null)[]): string =>
  [ids.includes(PERSON) && 'your changes', ids.some(isAgent) && `the changes of ${some(ids.filter(isAgent))}`]
    .filter(Boolean)
    .join(' and ');
