import { diskFacts } from '../../base/files/diskFacts';
import { timeSlicer } from '../../base/processes/slices';
import { INTEGRATION_FILE } from '../../core/contracts/rules/types';
import type { Snapshot } from '../../core/snapshot';
import type { AuthoringContext } from './rules/context';
import { FileTree } from './rules/fileTree';
import { readFolder } from './store/folders';

/** What has been read of a worktree's files. Keep it until they change. */
export type KnownFiles = Pick<AuthoringContext, 'files' | 'disk'>;

/** Whether a path is that of a contract file or of integration.yaml, whether or not it is saved yet. */
export function isAuthored({ ownership }: Snapshot, file: string): boolean {
  return file === INTEGRATION_FILE || (/\.(ya?ml|json|md)$/i.test(file) && ownership.isContractFile(file));
}

/** It reads the disk when asked and starts no process, so it needs neither git nor trust. */
export function knownFiles(snapshot: Snapshot): KnownFiles {
  const { location } = snapshot;
  const files = new FileTree({
    ignoreCase: location.ignoreCase,
    isIgnored: (path) => snapshot.isIgnored(path),
    readFolder: (folder) => readFolder(location, folder),
  });
  return { files, disk: diskFacts(location) };
}

/** For one piece of work, which yields to the event loop as it goes, and rejects once `signal` is aborted. */
export function authoringContext(snapshot: Snapshot, known: KnownFiles, signal?: AbortSignal): AuthoringContext {
  return {
    ...known,
    root: snapshot.location.root,
    ignoreCase: snapshot.location.ignoreCase,
    contracts: snapshot.rules.contracts,
    integration: snapshot.integration,
    isDone: (task) => snapshot.isDone(task),
    pause: timeSlicer(signal),
  };
}
