import type { SessionHints } from '../model/session';
import { readBinding } from '../repo/bindings';
import { readMarks } from '../repo/marks';
import type { Location } from './snapshot';

/** The variable by which each agent's shell names its conversation. Gemini CLI and Cursor only say that it is theirs. */
const SHELLS = [
  { agent: 'claude', variable: 'CLAUDE_CODE_SESSION_ID', namesSession: true },
  { agent: 'codex', variable: 'CODEX_SESSION_ID', namesSession: true },
  { agent: 'copilot', variable: 'COPILOT_AGENT_SESSION_ID', namesSession: true },
  { agent: 'gemini', variable: 'GEMINI_CLI', namesSession: false },
  { agent: 'cursor', variable: 'CURSOR_AGENT', namesSession: false },
];

export interface Caller extends Pick<SessionHints, 'agent' | 'binding'> {
  /** The binding of each session that it may be. `binding` is set only where they agree. */
  candidates: (string | undefined)[];
}

/**
 * The agent whose shell started this process, if one did. No variable names a subagent, but the hook has marked who is
 * running a command.
 */
export function agentCaller(location: Location, env: NodeJS.ProcessEnv): Caller {
  const shells = SHELLS.filter(({ variable }) => env[variable]);
  const running = (shells.length > 0 ? readMarks(location) : []).filter(
    ({ kind, id, hints }) =>
      kind === 'shell' &&
      shells.some(({ agent, variable, namesSession }) =>
        namesSession ? env[variable] === id.session : agent === hints.agent,
      ),
  );
  const named = shells
    .filter(({ namesSession }) => namesSession)
    .map(({ variable }) => ({ session: env[variable] ?? '' }));
  const ids = running.length > 0 ? running.map(({ id }) => id) : named;
  const candidates = [...new Set(ids.map((id) => readBinding(location, id)))];
  return { agent: shells[0]?.agent, binding: candidates.length === 1 ? candidates[0] : undefined, candidates };
}
