import { PROFILES } from '../../agents/list';
import type { Location } from '../snapshot';
import type { CallerHints } from './rules/caller';
import { readBinding } from './store/bindings';
import { readTurns, type Turn } from './store/turns';

export interface AgentCaller extends Pick<CallerHints, 'agent' | 'binding' | 'conversations'> {
  /** The binding of each session that it may be. `binding` is set only where they agree. */
  candidates: (string | undefined)[];
}

/**
 * The agent whose shell started this process, if one did. Where its variable leaves that open, the hook's turns tell
 * who is running a command.
 */
export function agentCaller(location: Location, env: NodeJS.ProcessEnv): AgentCaller {
  const shells = PROFILES.flatMap(({ name, shell }) => {
    const [variable = '', names] = Object.entries(shell).find(([known]) => env[known]) ?? [];
    return names ? { agent: name, names, value: env[variable] ?? '' } : [];
  });
  const mayBeCaller = ({ kind, id, hints }: Turn) =>
    kind === 'shell' &&
    shells.some(({ agent, names, value }) => {
      if (names === 'kind') return agent === hints.agent;
      return value === (id.subagent ?? id.session) || (names === 'conversation' && value === id.session);
    });
  const running = shells.length > 0 ? readTurns(location).filter(mayBeCaller) : [];
  const named = shells.filter(({ names }) => names !== 'kind');
  const ids = running.length > 0 ? running.map(({ id }) => id) : named.map(({ value }) => ({ session: value }));
  const candidates = [...new Set(ids.map((id) => readBinding(location, id)))];
  const askers = running.filter(({ command }) => command?.runsRemit).map(({ id }) => id);
  return {
    conversations: askers.length > 0 ? askers : ids,
    agent: (named[0] ?? shells[0])?.agent,
    binding: candidates.length === 1 ? candidates[0] : undefined,
    candidates,
  };
}
