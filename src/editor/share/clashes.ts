import path from 'node:path';
import * as vscode from 'vscode';
import { PACKAGE_FILES } from '../../actions/deliver';
import { dismissClashes } from '../../actions/share/sync';
import type { Sharing } from '../../model/share/text';
import { warn } from '../messages';
import type { Repository } from '../repository';

export function showClash(repository: Repository, { id, message, package: folder }: Sharing['clashes'][number]): void {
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
