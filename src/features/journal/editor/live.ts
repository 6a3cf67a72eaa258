import * as vscode from 'vscode';
import { Repository } from '../../../hosts/editor/repository';
import { Workspace } from '../../../hosts/editor/workspace';
import { Follower, type ShownSession, type WorktreeSessions } from './follower';

/** Sessions go idle and end with no event. */
const CLOCK_MS = 30_000;

/** Who has written what in each worktree, kept up to date. Every surface draws from here. */
export class LiveSessions implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly followers = new WeakMap<Repository, Follower>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly workspace: Workspace) {
    const clock = setInterval(() => workspace.all.forEach((repository) => this.follow(repository, false)), CLOCK_MS);
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      new vscode.Disposable(() => clearInterval(clock)),
      workspace.onDidChange(() => workspace.all.forEach((repository) => this.follow(repository, false))),
      workspace.onDidChangeFiles(({ repository }) => this.follow(repository, true)),
      workspace.onDidChangeJournal(({ repository, files }) => this.follow(repository, files)),
    );
  }

  get all(): WorktreeSessions[] {
    return this.workspace.all.flatMap((repository) => this.of(repository) ?? []);
  }

  /** Undefined until it has been read, and where there is no journal. */
  of(repository: Repository): WorktreeSessions | undefined {
    return this.followers.get(repository)?.shown;
  }

  /** Why a worktree's sessions could not be read, if they could not. */
  errorIn(repository: Repository): unknown {
    return this.followers.get(repository)?.error;
  }

  /** For a command, which must not act on an old picture. */
  async fresh(): Promise<ShownSession[]> {
    await Promise.all(this.workspace.all.map(async (repository) => this.followerOf(repository)?.update(true)));
    return this.all.flatMap(({ sessions }) => sessions);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private follow(repository: Repository, files: boolean): void {
    this.followerOf(repository)?.updateSoon(files);
  }

  private followerOf(repository: Repository): Follower | undefined {
    const { hasJournal, location } = repository.snapshot;
    if (!hasJournal || !location.trusted) {
      if (this.followers.delete(repository)) this.changed.fire();
    } else if (!this.followers.has(repository))
      this.followers.set(repository, new Follower(repository, () => this.changed.fire()));
    return this.followers.get(repository);
  }
}
