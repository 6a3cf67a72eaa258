import path from 'node:path';
import type { AgentEvent } from '../../agents/agentEvents';
import { toRemitError } from '../../base/errors';
import { statOf } from '../../base/files/files';
import { realPath } from '../../base/git/location';
import { readStatus, type WorktreeStatus } from '../../base/git/status';
import { oneLine, shellWord } from '../../base/text/text';
import { type CallerHints, hintsFromEnvironment } from '../../core/callers/rules/caller';
import { readBinding, writeBinding } from '../../core/callers/store/bindings';
import { type Context, contextOf } from '../../core/context';
import type { Session } from '../../core/sessions/rules/session';
import { type Standing, standings } from '../../core/sessions/rules/standing';
import { ensureJournal, type Journal } from '../../core/sessions/store/journal';
import { noteAgent, type SessionRecord } from '../../core/sessions/store/sessions';
import { type Location, readSnapshot, type Snapshot } from '../../core/snapshot';
import { type Sessions, sessionsIn } from '../journal/choose';
import { remitCommand } from '../setup/whereabouts';

/** A worktree's sessions, and how each stands to an agent, whose own has the id `own`. */
export interface Crowd extends Sessions {
  own: string;
  standingOf: (id: string | null) => Standing;
}

/** An agent in one worktree, for the length of one hook call. */
export class HookCall {
  /** The files of this worktree that the call writes, from the root. */
  readonly paths: string[] = [];
  hints: CallerHints;
  /** Why something could not be recorded, if it could not. */
  warning: string | undefined;
  private others: Sessions | undefined;
  private opened: Context | undefined;
  private entered: { journal: Journal; session: SessionRecord } | null | undefined;
  private listed: Promise<WorktreeStatus> | undefined;

  constructor(
    readonly location: Location,
    readonly event: AgentEvent,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    const inherited = hintsFromEnvironment(env);
    this.hints = {
      ...inherited,
      agent: event.profile.name,
      binding: readBinding(location, event.id) ?? inherited.binding,
    };
  }

  /** The worktree is read once, when it is first asked for. */
  async context(): Promise<Context> {
    this.opened ??= contextOf(await readSnapshot(this.location), this.hints);
    return this.opened;
  }

  /** For when this very call has changed the ledger. */
  forget(): void {
    this.opened = this.listed = undefined;
  }

  /** The agent's session, which this call keeps live. Undefined without git, and where the journal cannot be written. */
  get writer(): { journal: Journal; session: SessionRecord } | undefined {
    const { profile, id, moment, cause } = this.event;
    this.entered ??=
      this.location.kind === 'plain'
        ? null
        : this.note(() => {
            const journal = ensureJournal(this.location);
            return { journal, session: noteAgent(journal, profile.name, id, moment === 'start' ? cause : undefined) };
          });
    return this.entered ?? undefined;
  }

  async crowd(): Promise<Crowd | undefined> {
    const { snapshot } = await this.context();
    const own = this.writer?.session.id;
    const all = own === undefined ? undefined : (this.others ??= sessionsIn(snapshot));
    return all && own !== undefined ? { ...all, own, standingOf: this.standingsIn(all.sessions, snapshot) } : undefined;
  }

  standingsIn(sessions: readonly Session[], { integration }: Snapshot) {
    return standings(sessions, [this.event.id], Date.now(), integration.sessionMinutes);
  }

  status(): Promise<WorktreeStatus> {
    return (this.listed ??= readStatus(this.location));
  }

  /** Makes the command at the end of a text work in the agent's shell, which may stand elsewhere or lack `remit`. */
  spelled(text: string): string {
    const { root } = this.location;
    const { profile, call, cwd } = this.event;
    const isAtRoot = realPath(call.shell?.cwd ?? cwd) === root && !profile.cwdIsPerCall;
    const folder = isAtRoot ? '' : ` -C ${shellWord(root.replaceAll(path.sep, '/'))}`;
    // PowerShell takes a quoted program for a text.
    const remit = () =>
      remitCommand(this.location, this.env).replace(/^'/, call.shell?.dialect === 'powershell' ? "& '" : "'");
    return text.replace(/(?<=run: )(remit|git)(?= )/, (program) => (program === 'git' ? program : remit()) + folder);
  }

  /** Binds the agent to a live claim of this repository, and tells whether that is news. */
  async bind(claim: string): Promise<boolean> {
    const { snapshot } = await this.context();
    if (!snapshot.claims.some(({ id }) => id === claim)) return false;
    const isNews = this.hints.binding !== claim;
    this.note(() => writeBinding(this.location, this.event.id, claim));
    this.hints = { ...this.hints, binding: claim };
    this.opened = contextOf(snapshot, this.hints);
    return isNews;
  }

  /** For a write to Remit's own state. Verdicts need none, so a full or read-only disk costs only a warning. */
  note<T>(write: () => T): T | undefined {
    try {
      return write();
    } catch (error) {
      this.warn(error);
      return undefined;
    }
  }

  warn(error: unknown): void {
    const { code, message } = toRemitError(error);
    // Hooks for the user also meet repositories that are not theirs to write, and would say so at every call.
    const isForeign =
      ['read_only', 'repository_unsafe'].includes(code) && !statOf(path.join(this.location.root, '.remit'));
    if (!isForeign || this.event.moment === 'start')
      this.warning ??= oneLine(`Remit could not keep track of this call: ${message}`);
  }
}
