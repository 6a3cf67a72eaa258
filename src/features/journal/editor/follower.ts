import { setImmediate } from 'node:timers/promises';
import { personName } from '../../../core/context';
import { PERSON, sessionState } from '../../../core/sessions/rules/session';
import { Debouncer } from '../../../hosts/editor/debounce';
import { Repository } from '../../../hosts/editor/repository';
import { Throttler } from '../../../hosts/editor/throttle';
import { readSessionsOf, type Writing, WritingReader } from '../follow';
import { coloursFor } from '../rules/colours';
import { type Part, unseenPart } from '../rules/parts';

/** A session as the window shows it. Nobody known is one too, with null for its id. */
export interface ShownSession {
  repository: Repository;
  id: string | null;
  name: string;
  title: string;
  agent: string | null;
  parent?: string;
  state: 'working' | 'idle' | 'ended';
  lastActivity?: number;
  claim?: string;
  /** The id of a theme colour. */
  color: string;
  parts: Part[];
}

export interface WorktreeSessions extends Writing {
  repository: Repository;
  /** The agents that are live or have work, then the person and nobody known where they have any. */
  sessions: ShownSession[];
}

const UNKNOWN = 'unknown';
const COLOURS = 8;

/** Reads one worktree's sessions again whenever it is told to, and its files only when they may have changed. */
export class Follower {
  shown: WorktreeSessions | undefined;
  error: unknown;

  private readonly reader = new WritingReader();
  private readonly reads = new Throttler(() => this.read());
  private readonly burst = new Debouncer(() => void this.reads.request(), 15, 100);
  private filesAreStale = true;
  private person: string | undefined;
  /** A session keeps its colour for as long as it is shown. */
  private colours = new Map<string, number>();

  constructor(
    private readonly repository: Repository,
    private readonly onDidRead: () => void,
  ) {}

  update(files: boolean): Promise<void> {
    this.filesAreStale ||= files;
    return this.reads.request();
  }

  updateSoon(files: boolean): void {
    this.filesAreStale ||= files;
    this.burst.request();
  }

  private async read(): Promise<void> {
    const { repository, filesAreStale } = this;
    this.filesAreStale = false;
    try {
      const writing = filesAreStale ? await this.reader.read(repository.snapshot) : this.shown;
      if (!writing) return;
      await setImmediate();
      this.shown = { ...writing, repository, sessions: this.sessionsWith(writing) };
      this.error = undefined;
    } catch (error) {
      [this.shown, this.error] = [undefined, error];
    }
    this.onDidRead();
  }

  private sessionsWith({ files, unseen }: Writing): ShownSession[] {
    const { repository } = this;
    const { snapshot } = repository;
    const parts = [...files.values()].flatMap((file) => file.parts);
    const all = readSessionsOf(snapshot).map((session) => ({
      ...session,
      repository,
      state: sessionState(session, Date.now(), snapshot.integration.sessionMinutes),
      parts: parts.filter((part) => part.session === session.id),
    }));
    const isShown = ({ id, state, parent, parts: own }: (typeof all)[number]) =>
      own.length > 0 || (id !== PERSON && (parent === undefined ? state !== 'ended' : state === 'working'));
    const parents = new Set(all.filter(isShown).map(({ parent }) => parent));
    const shown = all.filter((session) => isShown(session) || parents.has(session.id));
    const agents = shown.filter(({ id }) => id !== PERSON);
    this.colours = coloursFor(
      agents.map(({ id }) => id),
      this.colours,
      COLOURS,
    );

    const unknown = [...parts.filter(({ session }) => session === null), ...unseen.map(unseenPart)];
    const nobody = {
      repository,
      id: null,
      name: UNKNOWN,
      title: '',
      agent: null,
      state: 'ended',
      color: 'remit.unknown',
    } as const;
    return [
      ...agents.map((session) => ({ ...session, color: `remit.session${(this.colours.get(session.id) ?? 0) + 1}` })),
      ...shown
        .filter(({ id }) => id === PERSON)
        .map((session) => ({ ...session, name: (this.person ??= personName(snapshot)), color: 'remit.person' })),
      ...(unknown.length > 0 && all.length > 0 ? [{ ...nobody, parts: unknown }] : []),
    ];
  }
}
