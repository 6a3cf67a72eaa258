import path from 'node:path';
import * as vscode from 'vscode';
import type { TeamStatus } from '../../../core/remote/rules/text';
import { dismissClashes } from '../../../core/remote/sync';
import { warn } from '../../../hosts/editor/messages';
import type { Repository } from '../../../hosts/editor/repository';
import { PACKAGE_FILES } from '../../delivery/deliver';

export function showClash(
  repository: Repository,
  { id, message, package: folder }: TeamStatus['clashes'][number],
): void {
  warn(message, {
    'Show Package':
      folder !== null &&
      (() =>
        vscode.commands.executeCommand(
          'markdown.showPreview',
          vscode.Uri.file(path.join(folder, PACKAGE_FILES.markdown)),
        )),
    Dismiss: () => {
      dismissClashes(repository.snapshot, [id]);
      return repository.refresh();
    },
  });
}
