// Who has written what, for a window that asks again and again.
import { timeSlicer } from '../../base/processes/slices';
import { isAgent, type Session } from '../../core/sessions/rules/session';
import { findJournal } from '../../core/sessions/store/journal';
import { readSessions } from '../../core/sessions/store/sessions';
import type { Snapshot } from '../../core/snapshot';
import { type FileLoss, notedLosses, openLosses } from './aftermath';
import { noteDiscards } from './discards';
import { type LineRun, type Part, partsOf, runsOf } from './rules/parts';
import { diskSignature, statFile } from './store/disk';
import { hasLog, logSize } from './store/logs';
import { readMoves, readWork } from './work';

export interface WrittenFile {
  parts: Part[];
  runs: LineRun[];
}

export interface Writing {
  /** The uncommitted files that the journal knows, by path. */
  files: ReadonlyMap<string, WrittenFile>;
  /** The other uncommitted files. */
  unseen: readonly string[];
  lost: readonly FileLoss[];
}

export const NO_WRITING: Writing = { files: new Map(), unseen: [], lost: [] };

interface KnownFile extends WrittenFile {
  key: string;
  /** The journal's last version of it. */
  at: number;
}

export function readSessionsOf({ location }: Snapshot): Session[] {
  const journal = findJournal(location);
  return journal ? readSessions(journal) : [];
}

/** A read costs one `git status`, and a weave for each file that has changed since the last. */
export class WritingReader {
  private files = new Map<string, KnownFile>();
  private losses: { key: string; lost: FileLoss[] } = { key: '', lost: [] };

  async read({ location }: Snapshot): Promise<Writing> {
    const journal = findJournal(location);
    if (!journal) return NO_WRITING;
    const { head, dirty } = await readMoves(journal);
    const keyOf = (path: string) => `${head} ${logSize(journal, path)} ${diskSignature(statFile(location, path))}`;
    const pause = timeSlicer();
    const keys = new Map<string, string>();
    const unseen: string[] = [];
    for (const path of dirty.map((change) => change.path).sort()) {
      await pause();
      if (hasLog(journal, path)) keys.set(path, keyOf(path));
      else unseen.push(path);
    }

    const changed = [...this.files].filter(([path, { key }]) => keys.get(path) !== key);
    const atRisk = changed.filter(([, { parts }]) => parts.some(({ session }) => isAgent(session)));
    await noteDiscards(journal, new Map(atRisk.map(([path, { at }]) => [path, at])));

    const files = new Map([...this.files].filter(([path, { key }]) => keys.get(path) === key));
    const stale = [...keys.keys()].filter((path) => !files.has(path));
    for (const file of (await readWork(journal, stale, { head })).files) {
      await pause();
      files.set(file.path, {
        key: keys.get(file.path) ?? '',
        at: file.at,
        parts: partsOf(file),
        runs: runsOf(file.weave),
      });
    }
    this.files = new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));

    const noted = notedLosses(journal);
    const key = JSON.stringify(noted.map((loss) => [loss, keyOf(loss.path ?? '')]));
    if (key !== this.losses.key) this.losses = { key, lost: await openLosses(journal) };
    return { files: this.files, unseen, lost: this.losses.lost };
  }
}
