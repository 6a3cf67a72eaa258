import * as vscode from 'vscode';
import { toRemitError } from '../../../base/errors';
import { isSyncDue } from '../../../core/remote/rules/schedule';
import { teamStatusOf } from '../../../core/remote/status';
import { sync } from '../../../core/remote/sync';
import type { Repository } from '../../../hosts/editor/repository';
import { onDidChangeSettings } from '../../../hosts/editor/settings';
import type { Workspace } from '../../../hosts/editor/workspace';

const TICK_SECONDS = 10;

/** Syncs each clone that shares its ledger, one sync at a time. Without a team it keeps no timer. */
export class BackgroundSync implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** A sync began or ended, or time has passed. */
  readonly onDidChange = this.changed.event;

  private readonly running = new Map<string, Promise<void>>();
  private readonly subscriptions: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly workspace: Workspace) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      workspace.onDidChange(() => this.timer ?? this.tick()),
      onDidChangeSettings(() => this.tick()),
    );
  }

  isSyncing = ({ snapshot }: Repository): boolean => this.running.has(snapshot.location.stateDir);

  /** Starts after any sync that is under way, so its result is never older than the call. */
  sync(repository: Repository): Promise<void> {
    const { stateDir } = repository.snapshot.location;
    const run = async () => {
      await sync(await repository.refresh()).finally(() => repository.refresh());
    };
    const running = (this.running.get(stateDir) ?? Promise.resolve()).then(run, run).finally(() => {
      if (this.running.get(stateDir) === running) this.running.delete(stateDir);
      this.changed.fire();
    });
    this.running.set(stateDir, running);
    this.changed.fire();
    return running;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private tick(): void {
    clearTimeout(this.timer);
    const shared = this.workspace.repositories.filter(({ snapshot }) => snapshot.ledger.team);
    const seconds = vscode.workspace.getConfiguration('remit').get<number>('sync.intervalSeconds', 0);
    const delay = (seconds > 0 ? Math.min(seconds, TICK_SECONDS) : TICK_SECONDS) * 1000;
    this.timer = shared.length > 0 ? setTimeout(() => this.tick(), delay) : undefined;

    for (const repository of shared) {
      const sharing = seconds > 0 && repository.snapshot.location.trusted && teamStatusOf(repository.snapshot);
      if (!sharing || this.isSyncing(repository) || !isSyncDue(sharing, seconds * 1000, Date.now())) continue;
      // The status bar shows the failure. Nobody asked for this sync, so it raises no notification.
      this.sync(repository).catch((error: unknown) => this.workspace.log.warn(toRemitError(error).message));
    }
    this.changed.fire();
  }
}
