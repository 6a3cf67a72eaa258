import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { some } from '../../../base/text/text';
import { WINDOW_VARIABLE } from '../../../core/callers/rules/caller';
import { inform, warn } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { isOn } from '../../../hosts/editor/settings';
import { Throttler } from '../../../hosts/editor/throttle';
import { Workspace } from '../../../hosts/editor/workspace';
import { LiveSessions } from '../../journal/editor/live';
import { unstageLines } from '../../journal/staged';
import { takeCommitBack, type Taken, type Takings, TakingsReader } from '../takings';
import { namesOf } from './warning';

/** Makes a commit from Source Control the window's own, and warns when it would take a live agent's lines, or took them. */
export function registerSourceControl(workspace: Workspace, live: LiveSessions): vscode.Disposable {
  const checks = new WeakMap<Repository, Throttler>();

  function check(repository: Repository): void {
    const reader = new TakingsReader();
    const throttler =
      checks.get(repository) ?? new Throttler(async () => announce(repository, await reader.read(repository.snapshot)));
    checks.set(repository, throttler);
    throttler.request().catch((error: unknown) => workspace.log.warn(toRemitError(error).message));
  }

  function announce(repository: Repository, { staged, committed }: Takings): void {
    if (!isOn('warnings.sessions')) return;
    const agentsOf = (taken: readonly Taken[]) => [...new Set(taken.map(({ session }) => session))].sort();
    const pathsOf = (taken: readonly Taken[]) => [...new Set(taken.map(({ path }) => path))];
    const whose = (taken: readonly Taken[]) =>
      `lines of ${namesOf(live, repository, agentsOf(taken))} in ${some(pathsOf(taken))}`;
    const unstage = async (taken: readonly Taken[]) =>
      unstageLines(await repository.context(), agentsOf(taken), pathsOf(taken));

    if (staged.length > 0)
      warn(`You have staged ${whose(staged)}. That work may not be finished.`, {
        async 'Unstage Their Lines'() {
          if (!(await unstage(staged)))
            warn('Their lines are no longer staged. If your last commit took them, run "Git: Undo Last Commit".');
        },
        'Show Sessions': () => vscode.commands.executeCommand('remit.sessions.focus'),
      });
    if (committed)
      warn(`Your commit took ${whose(committed.taken)}. That work may not be finished.`, {
        async 'Take Commit Back'() {
          await takeCommitBack(repository.snapshot, committed.commit, committed.parent);
          await unstage(committed.taken);
          inform('Took the commit back. The rest of it is still staged.');
        },
      });
  }

  return vscode.Disposable.from(
    new vscode.Disposable(() => Reflect.deleteProperty(process.env, WINDOW_VARIABLE)),
    workspace.onDidChange(() => {
      // The git extension runs in this process, and has no other way to be told.
      const choices = workspace.all
        .filter(({ choice }) => choice.binding ?? choice.integrator)
        .map(({ root, choice }) => [root, choice]);
      if (choices.length > 0) process.env[WINDOW_VARIABLE] = JSON.stringify(Object.fromEntries(choices));
      else Reflect.deleteProperty(process.env, WINDOW_VARIABLE);
    }),
    live.onDidChange(() => live.all.forEach(({ repository }) => checks.has(repository) || check(repository))),
    workspace.onDidChangeFiles(({ repository, git }) => git && check(repository)),
  );
}
