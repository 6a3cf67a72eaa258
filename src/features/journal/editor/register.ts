import * as vscode from 'vscode';
import { isAgent } from '../../../core/sessions/rules/session';
import { registerCommands } from '../../../hosts/editor/commands';
import { watchGestures } from '../../../hosts/editor/gestures';
import { inform } from '../../../hosts/editor/messages';
import { Workspace } from '../../../hosts/editor/workspace';
import { dismissLosses } from '../aftermath';
import { requireSessions } from '../choose';
import { endSession } from '../end';
import { beginSave, endSave } from '../saves';
import { pickAndAssign } from './assign';
import { commit } from './commit';
import { LiveSessions } from './live';
import { registerLineMarks } from './marks';
import { announceLostWork, type LossRef, pickAndRestore, restoreRow } from './restore';
import { review } from './review';
import {
  hasOwnLines,
  NO_CHANGES,
  pickSession,
  type SessionArgument,
  type SessionNeed,
  type SessionRef,
  type SessionWork,
} from './subject';
import { undoWithPreview } from './undo';
import { registerSessionsView } from './view';

/** All that shows sessions and acts on them. */
export function registerSessions(workspace: Workspace, live: LiveSessions): vscode.Disposable {
  const onSession =
    (
      title: string,
      run: (work: SessionWork) => Promise<void> | void,
      need: Omit<SessionNeed, 'title'> = { fits: hasOwnLines, none: NO_CHANGES },
    ) =>
    async (argument: SessionArgument) => {
      const work = await pickSession(live, argument, { ...need, title });
      if (work) await run(work);
    };

  return vscode.Disposable.from(
    watchGestures(workspace, {
      before: ({ repository, paths }) => beginSave(repository, paths),
      after: ({ repository, paths }) => endSave(repository, paths),
    }),
    registerSessionsView(workspace, live),
    registerLineMarks(workspace, live),
    announceLostWork(workspace, live),
    registerCommands({
      'remit.reviewSession': (argument: SessionArgument) =>
        onSession(
          'Review which session?',
          (work) => review(work, typeof argument === 'object' && argument.paths?.length === 1),
          {
            fits: ({ parts }) => parts.length > 0,
            none: NO_CHANGES,
          },
        )(argument),
      'remit.commitSession': onSession('Commit which session?', (work) => commit(workspace, live, work, false)),
      'remit.commitSessionToBranch': onSession('Commit which session?', (work) => commit(workspace, live, work, true)),
      'remit.undoSession': onSession('Undo which session?', (work) => undoWithPreview(workspace, work)),
      'remit.endSession': onSession('End which session?', end, {
        fits: ({ session }) => isAgent(session.id) && session.state !== 'ended',
        none: 'Every session has ended.',
      }),
      'remit.restoreSession': (argument: SessionArgument | LossRef) =>
        typeof argument === 'object' && 'losses' in argument
          ? restoreRow(workspace, argument)
          : pickAndRestore(workspace, live, argument),
      // A button in the view's title is handed whichever row has the focus.
      'remit.restoreAny': () => pickAndRestore(workspace, live, undefined),
      'remit.dismissLoss': (row?: LossRef) => row && dismissLosses(requireSessions(row.repository).journal, row.losses),
      'remit.assignFile': (argument?: Partial<SessionRef>) => pickAndAssign(workspace, live, argument),
      'remit.openSessionFile': (row?: SessionRef) =>
        row?.paths?.[0] && vscode.commands.executeCommand('vscode.open', row.repository.uri(row.paths[0])),
    }),
  );
}

function end({ session: { repository, name }, ids }: SessionWork): void {
  for (const id of ids.filter(isAgent)) endSession(repository, id);
  inform(`Ended ${name}. Its lines stay, and other agents may now change or discard them.`);
}
