// Whose work must be kept from whom.
import type { AgentId } from '../../../agents/agentEvents';
import { COPIED, isLive, PERSON, type Session } from './session';

/** `guarded` is another live agent's, and `person` that of the person while they are live. `free` is anyone else's. */
export type Standing = 'own' | 'guarded' | 'person' | 'free';

/**
 * How each session of a worktree stands to an agent, which may be any of these conversations. A parent and its
 * subagents count as one. The lines of a subagent that has ended are its parent's, to keep or to hand to a later one.
 */
export function standings(sessions: readonly Session[], agent: readonly AgentId[], now: number, minutes?: number) {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const isCalled = (session: Session | undefined, ids: readonly (string | undefined)[]) =>
    session?.conversations.some((conversation) => ids.includes(conversation)) === true;
  const ownIds = agent.flatMap(({ session, subagent }) => [session, subagent]);
  const asParent = agent.flatMap(({ session, subagent }) => (subagent === undefined ? session : []));

  const asSubagent = agent.map(({ subagent }) => subagent);
  const since = sessions.find((session) => isCalled(session, asSubagent))?.since ?? 0;

  const standingOf = (id: string | null): Standing => {
    const session = byId.get(id ?? '');
    if (!session) return 'free';
    const parent = byId.get(session.parent ?? '');
    if (session.ended === COPIED || isCalled(session, ownIds) || isCalled(parent, asParent)) return 'own';
    // A subagent that its agent never reported as ended still ends with its parent.
    if (isLive(session, now, minutes) && parent?.ended === undefined) return id === PERSON ? 'person' : 'guarded';
    if (!parent || session.ended === 'person' || parent.parent !== undefined) return 'free';
    const inherited = standingOf(parent.id);
    return inherited === 'own' && since < session.lastActivity ? 'guarded' : inherited;
  };
  return standingOf;
}
