import * as vscode from 'vscode';
import { some } from '../../../base/text/text';
import { personName } from '../../../core/context';
import { isAgent, PERSON } from '../../../core/sessions/rules/session';
import { pickMany } from '../../../hosts/editor/checklist';
import { inform, noIcons } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { Workspace } from '../../../hosts/editor/workspace';
import { assignFiles, beforeAsking } from '../assign';
import { LiveSessions } from './live';
import { itemOfWork, type SessionRef, workWithSubagents } from './subject';

/** Asks whose the doubtful lines of some files are: a row's, or else those that the person ticks. */
export async function pickAndAssign(
  workspace: Workspace,
  live: LiveSessions,
  argument: Partial<SessionRef> | undefined,
): Promise<void> {
  await live.fresh();
  const { repository, paths } =
    argument?.repository && argument.paths
      ? argument
      : ((await pickFiles(workspace, live, argument?.repository)) ?? {});
  if (!repository || !paths?.length) return;

  const context = await repository.context();
  const until = await beforeAsking(context);
  const shown = live.of(repository)?.sessions ?? [];
  const items = [
    ...shown
      .filter(({ id }) => isAgent(id))
      .map((session) => ({ ...itemOfWork(workWithSubagents(session, shown)), session: session.name })),
    { label: noIcons(personName(context.snapshot)), description: 'you', session: PERSON },
    { label: 'Nobody', description: "they are no session's", session: undefined },
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: noIcons(`Who wrote the unknown lines in ${some(paths)}?`),
    placeHolder: 'Lines whose writer is certain stay as they are',
  });
  if (!picked) return;
  const { assigned, name } = await assignFiles(context, {
    paths,
    until,
    session: picked.session,
    nobody: picked.session === undefined,
  });
  inform(
    assigned.length > 0
      ? `Assigned ${some(assigned)} to ${name ?? 'nobody'}.`
      : `There is no line to assign in ${some(paths)}.`,
  );
}

async function pickFiles(
  workspace: Workspace,
  live: LiveSessions,
  given: Repository | undefined,
): Promise<Partial<SessionRef> | undefined> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const active = uri && workspace.find(uri);
  const doubtful = live.all.flatMap(({ sessions }) =>
    sessions.flatMap(({ repository, parts }) =>
      parts.flatMap(({ path, session, unsure }) => (unsure || session === null ? { repository, path } : [])),
    ),
  );
  const repository =
    given ?? (doubtful.find((file) => file.repository === active?.repository) ?? doubtful[0])?.repository;
  const paths = new Set(doubtful.flatMap((file) => (file.repository === repository ? file.path : [])));
  if (paths.size === 0) {
    inform('Remit knows who wrote every uncommitted line.');
    return undefined;
  }
  const items = [...paths].map((path) => ({
    label: noIcons(path),
    picked: path === active?.path || paths.size === 1,
    path,
  }));
  const picked = await pickMany({
    title: 'Assign which files?',
    placeholder: 'Remit is not sure who wrote some of their lines',
    items,
  });
  return picked && { repository, paths: picked.map(({ path }) => path) };
}
