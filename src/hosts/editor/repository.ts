import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { toRemitError } from '../../base/errors';
import {
  type Caller,
  type CallerHints,
  hintsFromEnvironment,
  resolveCaller,
  type WindowChoice,
} from '../../core/callers/rules/caller';
import { type Context, contextOf } from '../../core/context';
import type { Claim } from '../../core/ledger/rules/claim';
import { judge, type Judgement } from '../../core/ownership/rules/verdict';
import { locate, type Location, readSnapshot, type Snapshot } from '../../core/snapshot';
import { SnapshotWatcher } from '../../core/watch';
import { Debouncer } from './debounce';
import { Throttler } from './throttle';
import { fileUri } from './uris';

/** One worktree: its latest snapshot, kept fresh, and this window's session in it. */
export class Repository implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly filesChanged = new vscode.EventEmitter<{ git: boolean }>();
  private readonly journalChanged = new vscode.EventEmitter<{ files: boolean }>();
  /** The snapshot is new, or what this window works on. */
  readonly onDidChange = this.changed.event;
  /** Working files have changed, or with `git` a branch, HEAD or the index. It fires once for a whole burst. */
  readonly onDidChangeFiles = this.filesChanged.event;
  /** A session has stirred, or with `files` a change was recorded. It fires at once. */
  readonly onDidChangeJournal = this.journalChanged.event;

  private readonly stateEvents = new Debouncer(() => this.refreshInBackground(), 25, 250);
  private readonly fileEvents = new Debouncer(() => this.announceFiles(), 500, 10_000);
  /** A barrier whose process is killed leaves no event behind. */
  private readonly barrierCheck = new Debouncer(() => this.refreshInBackground(), 2000);
  private readonly watcher = new SnapshotWatcher((what) => {
    if (what === 'sessions' || what === 'journal') this.journalChanged.fire({ files: what === 'journal' });
    if (what === 'state' || what === 'activity') this.stateEvents.request();
    if (what === 'git' || what === 'activity') this.noticeFiles(what === 'git');
  });

  private readonly reads = new Throttler(() => this.read());
  private actions = 0;
  private gitChanged = false;
  private disposed = false;
  private readonly remembered = new Map<string, unknown>();

  /** A worktree that is not open as a folder, but whose files are, works under the `choiceKey` of one that is. */
  constructor(
    public snapshot: Snapshot,
    private readonly memento: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
    readonly choiceKey = `session:${snapshot.location.root}`,
  ) {
    this.watcher.follow(snapshot);
    this.stateEvents.request();
  }

  get root(): string {
    return this.snapshot.location.root;
  }

  get name(): string {
    return path.basename(this.root);
  }

  get caller(): Caller {
    return resolveCaller(this.hints(), this.snapshot);
  }

  /** `file` is from the root. */
  uri(file: string): vscode.Uri {
    return fileUri(this.root, file);
  }

  judge(file: string): Judgement {
    return judge(file, this.caller, this.snapshot);
  }

  /** A fresh context for an action on the session's task, or on `task`. */
  async context(task?: string): Promise<Context> {
    const snapshot = await this.refresh();
    return contextOf(snapshot, { ...this.hints(), task });
  }

  get choice(): WindowChoice {
    return this.memento.get<WindowChoice>(this.choiceKey) ?? {};
  }

  /** Whether a change that shows now may be this window's own doing, and so no news. */
  get isActing(): boolean {
    return this.actions > 0;
  }

  /** Runs a command of the person's, and shows its result. */
  async act(action: () => Promise<unknown>): Promise<void> {
    this.actions++;
    await action()
      .finally(() => this.refresh())
      .finally(() => this.actions--);
  }

  /** Changes what this window is: pass `binding: undefined` to leave a session. */
  async choose(change: WindowChoice): Promise<void> {
    await this.memento.update(this.choiceKey, { ...this.choice, ...change });
    await this.refresh();
  }

  /** Keeps what took a git process to find out, until files change. So an idle window starts none. */
  untilFilesChange<T>(key: string, read: () => T): T {
    if (!this.remembered.has(key)) this.remembered.set(key, read());
    return this.remembered.get(key) as T;
  }

  /** As `untilFilesChange`, for something about a claim. It is read again after each event about the claim. */
  untilClaimChanges<T>({ id, renewedAt, records }: Claim, key: string, read: () => T): T {
    return this.untilFilesChange([key, id, renewedAt, records.length, this.snapshot.claims.length].join(' '), read);
  }

  noticeFiles(git = false): void {
    this.gitChanged ||= git;
    if (this.snapshot.inUse || this.snapshot.hasJournal) this.fileEvents.request();
  }

  /** Reads everything again. */
  refresh(): Promise<Snapshot> {
    return this.reads.request();
  }

  refreshInBackground(): void {
    this.refresh().catch((error: unknown) => this.log.error(toRemitError(error).message));
  }

  dispose(): void {
    this.disposed = true;
    const { watcher, stateEvents, fileEvents, barrierCheck, changed, filesChanged, journalChanged } = this;
    vscode.Disposable.from(
      watcher,
      stateEvents,
      fileEvents,
      barrierCheck,
      changed,
      filesChanged,
      journalChanged,
    ).dispose();
  }

  private hints(): CallerHints {
    return { ...hintsFromEnvironment(process.env), ...this.choice };
  }

  private async read(): Promise<Snapshot> {
    const before = this.snapshot;
    const snapshot = await readApart(locate(this.root, vscode.workspace.isTrusted), before);
    if (this.disposed) return snapshot;
    this.snapshot = snapshot;
    this.log.debug(`Read ${this.root}: ${snapshot.claims.length} claims, ${snapshot.rules.contracts.length} contracts`);
    if (this.watcher.follow(snapshot)) this.stateEvents.request();
    if (snapshot.barrier) this.barrierCheck.request();
    this.changed.fire();
    return snapshot;
  }

  private announceFiles(): void {
    const git = this.gitChanged;
    this.gitChanged = false;
    this.remembered.clear();
    if (git) this.refreshInBackground();
    this.filesChanged.fire({ git });
  }
}

/** Reads a snapshot in tasks of its own, so that what asked for it and what draws it do not add up to one long task. */
export async function readApart(location: Location, previous?: Snapshot): Promise<Snapshot> {
  await setImmediate();
  return setImmediate(await readSnapshot(location, previous));
}
