import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { Debouncer } from '../../../hosts/editor/debounce';
import { type FileGesture, watchGestures } from '../../../hosts/editor/gestures';
import { Repository } from '../../../hosts/editor/repository';
import { Workspace } from '../../../hosts/editor/workspace';
import { noteEdits } from '../../edits/note';
import { LiveSessions } from '../../journal/editor/live';
import { readSaves } from '../../journal/saves';
import { deservesLineWarning, deservesWarning } from './allowances';
import { StartOffer } from './offer';
import { OpenFileNotes } from './openFiles';
import { Remedies, type Write } from './remedies';
import { showLineWarning, showWarning } from './warning';

/** Long enough that Save All, or a gesture on many files, gives one message. */
const BATCH_MS = 250;

export const registerSaveGuard = (workspace: Workspace, live: LiveSessions): vscode.Disposable =>
  vscode.Disposable.from(new SaveGuard(workspace, live));

/** Warns after a write that the window's task may not make, or that takes a live agent's lines. */
class SaveGuard implements vscode.Disposable {
  private readonly offer = new StartOffer();
  private readonly openFiles = new OpenFileNotes();
  /** What auto-save has warned of, until the person takes the change back. */
  private readonly warned = new Map<string, Set<string>>();
  private batch: Write[] = [];
  private readonly batchEnd = new Debouncer(() => this.flush(), BATCH_MS);
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly workspace: Workspace,
    private readonly live: LiveSessions,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.batchEnd,
      this.openFiles,
      watchGestures(workspace, {
        before: () => this.batch.length > 0 && this.batchEnd.request(),
        after: (gesture) => this.wrote(gesture),
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private wrote({ repository, paths, ...facts }: FileGesture): void {
    const { inUse, hasJournal } = repository.snapshot;
    if (!inUse && !hasJournal) return;
    this.batch.push(...paths.map((path) => ({ ...facts, repository, path, judgement: repository.judge(path) })));
    this.batchEnd.request();
    if (inUse) noteEdits(repository, paths);
  }

  private flush(): void {
    const { batch } = this;
    this.batch = [];
    for (const repository of new Set(batch.map((write) => write.repository))) {
      const writes = batch.filter((write) => write.repository === repository);
      this.review(repository, writes).catch((error: unknown) => this.workspace.log.error(toRemitError(error).message));
    }
  }

  private async review(repository: Repository, batch: readonly Write[]): Promise<void> {
    const latest = new Map(batch.map((write) => [write.path, write]));
    const isOutOfBounds = (path: string) => latest.get(path)?.judgement.verdict !== 'ok';
    const since = batch[0]?.since ?? 0;
    // Without the journal there is still a warning, but no undo.
    const saves = await readSaves(repository, [...latest.keys()], since, isOutOfBounds).catch(() => undefined);
    const all = [...latest.values()].map((write) => ({ ...write, saved: saves?.get(write.path) }));

    const takenBack = all.filter(({ saved }) => saved && !saved.hasLines && saved.losses.length === 0);
    if (repository.snapshot.inUse)
      noteEdits(
        repository,
        takenBack.map(({ path }) => path),
        { undone: true },
      );
    this.forget(takenBack);

    const writes = all.filter((write) => !takenBack.includes(write));
    const deleted = all.filter(({ gesture }) => gesture === 'delete');
    const remedies = new Remedies(this.workspace, repository, { since, deleted }, (mended) => this.forget(mended));
    const outOfBounds = writes.filter((write) => {
      const { verdict, holder } = write.judgement;
      return (
        deservesWarning(repository, write.judgement) &&
        this.isNews(write, verdict, holder.task, repository.caller.claim?.id)
      );
    });
    const atAgents = writes.filter((write) =>
      write.saved?.agents.some(
        (agent) => deservesLineWarning(repository, write.path, agent) && this.isNews(write, agent),
      ),
    );
    this.openFiles.after(repository, writes);
    if (outOfBounds.length > 0) showWarning(repository, outOfBounds, remedies);
    else if (atAgents.length > 0) showLineWarning(repository, atAgents, remedies, this.live);
    else this.offer.after(repository, writes);
  }

  /** A manual save warns until it is allowed. Auto-save warns once for a file and a cause. */
  private isNews(write: Write, ...cause: unknown[]): boolean {
    if (write.gesture !== 'autoSave') return true;
    const causes = this.warned.get(keyOf(write)) ?? new Set();
    this.warned.set(keyOf(write), causes);
    return causes.size < causes.add(JSON.stringify(cause)).size;
  }

  private forget(writes: readonly Write[]): void {
    for (const write of writes) this.warned.delete(keyOf(write));
  }
}

const keyOf = ({ repository, path }: Write) => `${repository.root}/${path}`;
