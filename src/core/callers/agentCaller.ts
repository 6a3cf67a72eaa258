import type { Location } from '../snapshot';
import type { CallerHints } from './rules/caller';
import { readBinding } from './store/bindings';
import { readTurns, type Turn } from './store/turns';

/** What the variable in each agent's shell names: its conversation, the very subagent, or only the kind of agent. */
const SHELLS = [
  { agent: 'claude', variable: 'CLAUDE_CODE_SESSION_ID', names: 'conversation' },
  { agent: 'codex', variable: 'CODEX_THREAD_ID', names: 'subagent' },
  { agent: 'copilot', variable: 'COPILOT_AGENT_SESSION_ID', names: 'conversation' },
  { agent: 'gemini', variable: 'GEMINI_CLI', names: 'kind' },
  { agent: 'cursor', variable: 'CURSOR_AGENT', names: 'kind' },
] as const;

export interface AgentCaller extends Pick<CallerHints, 'agent' | 'binding'> {
  /** The binding of each session that it may be. `binding` is set only where they agree. */
  candidates: (string | undefined)[];
}

/**
 * The agent whose shell started this process, if one did. Where its variable leaves that open, the hook's turns tell
 * who is running a command.
 */
export function agentCaller(location: Location, env: NodeJS.ProcessEnv): AgentCaller {
  const shells = SHELLS.map((shell) => ({ ...shell, value: env[shell.variable] ?? '' })).filter(({ value }) => value);
  const mayBeCaller = ({ kind, id, hints }: Turn) =>
    kind === 'shell' &&
    shells.some(({ agent, names, value }) => {
      if (names === 'kind') return agent === hints.agent;
      return value === (id.subagent ?? id.session) || (names === 'conversation' && value === id.session);
    });
  const running = shells.length > 0 ? readTurns(location).filter(mayBeCaller) : [];
  const named = shells.filter(({ names }) => names !== 'kind').map(({ value }) => ({ session: value }));
  const ids = running.length > 0 ? running.map(({ id }) => id) : named;
  const candidates = [...new Set(ids.map((id) => readBinding(location, id)))];
  return { agent: shells[0]?.agent, binding: candidates.length === 1 ? candidates[0] : undefined, candidates };
}
