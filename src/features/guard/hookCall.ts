import path from 'node:path';
import type { AgentEvent } from '../../agents/agentEvents';
import { toRemitError } from '../../base/errors';
import { statOf } from '../../base/files/files';
import { locate } from '../../base/git/location';
import { oneLine } from '../../base/text/text';
import { type CallerHints, hintsFromEnvironment } from '../../core/callers/rules/caller';
import { readBinding, writeBinding } from '../../core/callers/store/bindings';
import { type Context, contextOf } from '../../core/context';
import { ensureJournal, type Journal } from '../../core/sessions/store/journal';
import { noteAgent, type SessionRecord } from '../../core/sessions/store/sessions';
import { type Location, readSnapshot } from '../../core/snapshot';

/** An agent in one worktree, for the length of one hook call. */
export class HookCall {
  /** The files of this worktree that the call writes, from the root. */
  readonly paths: string[] = [];
  hints: CallerHints;
  /** Why something could not be recorded, if it could not. */
  warning: string | undefined;
  private opened: Context | undefined;
  private entered: { journal: Journal; session: SessionRecord } | null | undefined;

  /** The hooks were installed for the repository that the agent works in. In any other, it takes Remit's being in use. */
  static at(location: Location, event: AgentEvent, env: NodeJS.ProcessEnv): HookCall | undefined {
    const isWatched =
      (statOf(location.stateDir) ?? statOf(path.join(location.root, '.remit'))) !== undefined ||
      (location.kind !== 'plain' && locate(event.cwd).commonDir === location.commonDir);
    return isWatched ? new HookCall(location, event, env) : undefined;
  }

  private constructor(
    readonly location: Location,
    readonly event: AgentEvent,
    env: NodeJS.ProcessEnv,
  ) {
    const inherited = hintsFromEnvironment(env);
    this.hints = { ...inherited, agent: event.agent, binding: readBinding(location, event.id) ?? inherited.binding };
  }

  /** The worktree is read once, when it is first asked for. */
  async context(): Promise<Context> {
    this.opened ??= contextOf(await readSnapshot(this.location), this.hints);
    return this.opened;
  }

  /** The agent's session, which this call keeps live. Undefined without git, and where the journal cannot be written. */
  get writer(): { journal: Journal; session: SessionRecord } | undefined {
    const { agent, id, moment, cause } = this.event;
    this.entered ??=
      this.location.kind === 'plain'
        ? null
        : this.note(() => {
            const journal = ensureJournal(this.location);
            return { journal, session: noteAgent(journal, agent, id, moment === 'start' ? cause : undefined) };
          });
    return this.entered ?? undefined;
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
    this.warning ??= oneLine(`Remit could not keep track of this call: ${toRemitError(error).message}`);
  }
}
