import fs from 'node:fs';
import { statOf } from './files';

/** Watches a changing set of folders, each without its subfolders. A folder need not exist yet. */
export class FolderWatcher {
  private readonly watched = new Map<string, { identity: string; watcher: fs.FSWatcher }>();

  constructor(private readonly onEvent: (folder: string, name: string) => void) {}

  /** Gives true when it began to watch a folder, since whatever happened there before was missed. */
  watch(folders: readonly string[]): boolean {
    const wanted = new Map(folders.map((folder) => [folder, identityOf(folder)]));
    for (const [folder, { identity, watcher }] of this.watched) {
      if (wanted.get(folder) === identity) continue;
      watcher.close();
      this.watched.delete(folder);
    }
    const before = this.watched.size;
    for (const [folder, identity] of wanted) {
      if (identity !== undefined && !this.watched.has(folder)) this.start(folder, identity);
    }
    return this.watched.size > before;
  }

  dispose(): void {
    this.watch([]);
  }

  private start(folder: string, identity: string): void {
    try {
      const watcher = fs.watch(folder, { persistent: false }, (_event, name) => this.onEvent(folder, name ?? ''));
      this.watched.set(folder, { identity, watcher: watcher.on('error', () => this.watched.delete(folder)) });
    } catch {
      // The folder has just gone, or the system is out of watches. The next call tries again.
    }
  }
}

/** A folder that was deleted and made again, as a checkout does, needs a new watcher. */
function identityOf(folder: string): string | undefined {
  const stats = statOf(folder);
  return stats?.isDirectory() ? `${stats.ino}:${stats.birthtimeMs}` : undefined;
}
