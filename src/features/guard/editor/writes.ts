import type { Judgement } from '../../../core/ownership/rules/verdict';
import type { WorkspaceFile } from '../../../hosts/editor/workspace';
import { type Rewrite, sameVersion, type Version, versionOf } from '../../edits/undo';

export type Gesture = 'save' | 'autoSave' | 'create' | 'rename' | 'delete';

/** Something that the person did to one file. */
export interface Write extends WorkspaceFile {
  gesture: Gesture;
  judgement: Judgement;
}

interface WriteRun {
  /** Before this window's run of writes to the file, and after the last of them. Unknown for a file that is too large. */
  from: Version | undefined;
  to: Version | undefined;
}

const MOST_BYTES_KEPT = 64 << 20;

/** Remembers what files held before this window wrote them, so that just its own change can be taken back. */
export class WriteHistory {
  private readonly spans = new Map<string, WriteRun>();

  /** Call it before the write. When somebody else wrote in between, the run starts anew from their version. */
  before(file: WorkspaceFile): void {
    const span = this.spans.get(keyOf(file));
    const now = versionOf(keyOf(file));
    this.spans.delete(keyOf(file));
    this.spans.set(keyOf(file), span && sameVersion(span.to, now) ? span : { from: now, to: now });
  }

  /** For a file that could not be seen beforehand because it did not exist. */
  beforeCreation(file: WorkspaceFile): void {
    if (!this.spans.has(keyOf(file)))
      this.spans.set(keyOf(file), { from: { content: undefined }, to: { content: undefined } });
  }

  /** Call it after the write. Tells whether the file now is what it was before the run. */
  after(file: WorkspaceFile): 'changed' | 'unchanged' | 'restored' {
    const span = this.spans.get(keyOf(file));
    if (!span) return 'changed';
    const previous = span.to;
    span.to = versionOf(keyOf(file));
    if (!sameVersion(span.from, span.to)) return 'changed';
    this.forget(file);
    return sameVersion(previous, span.to) ? 'unchanged' : 'restored';
  }

  rewriteOf(file: WorkspaceFile): Rewrite | undefined {
    const { from, to } = this.spans.get(keyOf(file)) ?? {};
    return from && to && { path: file.path, from, to };
  }

  forget(file: WorkspaceFile): void {
    this.spans.delete(keyOf(file));
  }

  /** Drops the oldest files once they take too much memory. */
  trim(): void {
    let bytes = 0;
    for (const [key, { from, to }] of [...this.spans].reverse()) {
      bytes += (from?.content?.length ?? 0) + (to?.content?.length ?? 0);
      if (bytes > MOST_BYTES_KEPT) this.spans.delete(key);
    }
  }
}

export const keyOf = ({ repository, path }: WorkspaceFile): string => repository.uri(path).fsPath;
