import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { count, printable, some } from '../../../base/text/text';
import { askText, inform, warn } from '../../../hosts/editor/messages';
import { withProgress } from '../../../hosts/editor/progress';
import { offerToSave } from '../../../hosts/editor/unsaved';
import { Workspace } from '../../../hosts/editor/workspace';
import { commitSession } from '../commit';
import { requireOwnBranch } from '../commitBranch';
import { LiveSessions } from './live';
import { isStillWanted, settling } from './settle';
import { countWords, type SessionWork } from './subject';

/** The message of a commit that failed, for the next try. */
const drafts = new Map<string, string>();

export async function commit(
  workspace: Workspace,
  live: LiveSessions,
  work: SessionWork,
  toBranch: boolean,
): Promise<void> {
  const { repository, name, title } = work.session;
  if (!(await offerToSave(workspace, repository, work.paths))) return;
  const heading = `Commit ${name}: ${[countWords(work.parts), count(work.paths.length, 'file')].filter(Boolean).join(' in ')}`;
  const branch = toBranch ? await askBranch(heading, work) : undefined;
  if (toBranch && branch === undefined) return;
  const draft = `${name} ${repository.root}`;
  const message = await askText(heading, 'Write the commit message.', {
    value: drafts.get(draft) ?? (title.endsWith('…') ? '' : title),
  });
  if (message === undefined) return;
  drafts.set(draft, message);
  if (!(await isStillWanted(live, work, 'Commit'))) return;

  const made = await settling(work, 'Commit', (selection) =>
    withProgress(`Committing ${name}`, async (signal) =>
      commitSession(await repository.context(), { ...selection, message, branch, signal }),
    ),
  ).catch((error: unknown) => explainFailure(workspace, error));
  if (!made) return;
  drafts.delete(draft);
  const said = [
    `Committed ${count(made.files.length, 'file')} of ${some(made.sessions)} to ${made.branch ?? 'HEAD'}.`,
    ...(toBranch ? ['The lines are still in your files. Undo the session before you pull them back.'] : []),
    ...made.warnings,
  ];
  (made.warnings.length > 0 ? warn : inform)(said.join(' '), {
    'Copy Commit ID': () => vscode.env.clipboard.writeText(made.commit),
  });
}

/** Spaces become dashes, as in Source Control. A name that cannot be had is refused before the message is typed. */
async function askBranch(heading: string, { session, parts }: SessionWork): Promise<string | undefined> {
  const words = (session.title || session.name).toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const value = parts.find((part) => part.branch)?.branch ?? words.slice(0, 5).join('-');
  const typed = await askText(heading, 'Name the branch. Your files and the present branch stay as they are.', {
    value,
  });
  const branch = typed?.trim().replace(/\s+/g, '-');
  if (branch !== undefined) await requireOwnBranch(session.repository.snapshot.location, branch, 'HEAD');
  return branch;
}

/** What a git hook prints is too long for a notification. */
function explainFailure({ checkOutput }: Workspace, error: unknown): undefined {
  const [first = '', ...rest] = toRemitError(error).message.split('\n');
  if (rest.length === 0) throw error;
  checkOutput.replace(printable([first, ...rest].join('\n')));
  warn(`${first} ${rest.find((line) => line.trim()) ?? ''}`, { 'Show Output': () => checkOutput.show() });
  return undefined;
}
