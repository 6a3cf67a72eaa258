import * as vscode from 'vscode';
import { oneLine } from '../../base/text/text';
import { pickSubject, registerCommands, type SubjectArgument } from '../../hosts/editor/commands';
import { inform, warn } from '../../hosts/editor/messages';
import type { Workspace } from '../../hosts/editor/workspace';
import { diagnose } from './doctor';

/** More would push the first ones off the screen. The log has them all. */
const MOST_SHOWN = 3;

export function registerDoctor(workspace: Workspace): vscode.Disposable {
  return registerCommands({
    async 'remit.doctor'(argument: SubjectArgument) {
      const { repository } = (await pickSubject(workspace, argument)) ?? {};
      if (!repository) return undefined;
      const { findings, hooks } = await diagnose(repository.root, { trusted: repository.snapshot.location.trusted });
      await repository.refresh();
      for (const { status, message } of findings) workspace.log.info(oneLine(`Doctor, ${status}: ${message}`));
      const buttons = { 'Show All': findings.length > MOST_SHOWN && (() => workspace.log.show()) };
      const openFirst = findings.toSorted((a, b) => Number(b.status === 'open') - Number(a.status === 'open'));
      for (const { status, message } of openFirst.slice(0, MOST_SHOWN))
        (status === 'open' ? warn : inform)(message, buttons);
      const outdated = hooks.filter(({ state }) => state === 'outdated');
      for (const { message } of outdated)
        inform(message, { Renew: () => vscode.commands.executeCommand('remit.renewHooks') });
      if (findings.length + outdated.length === 0) inform(`Nothing is wrong in ${repository.name}.`);
      return findings;
    },
  });
}
