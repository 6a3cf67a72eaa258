// Where `isDoneBy` gets its files from.
import path from 'node:path';
import { listFolder } from '../../../base/files/files';
import { DONE_FOLDER } from '../rules/done';
import { planId } from '../rules/plans';

/** The folders that tell which tasks are done, given their contracts' files. All are from the root. */
export function doneFolders(contractFiles: Iterable<string>): string[] {
  const plans = [...contractFiles].filter((file) => planId(file) !== undefined);
  return [DONE_FOLDER, ...new Set(plans.map((file) => path.posix.dirname(file)))];
}

/** The files of those folders in a checkout. */
export function doneFilesIn(root: string, contractFiles: Iterable<string>): Set<string> {
  return new Set(
    doneFolders(contractFiles).flatMap((folder) =>
      listFolder(path.join(root, folder)).map((name) => `${folder}/${name.normalize('NFC')}`),
    ),
  );
}
