// The forms that several agents have in common.
import type { AgentAnswer } from './agentEvents';
import { MCP_SERVER } from './commands';

export const TIMEOUT_SECONDS = 10;

export const commandHandler = (command: string) => ({ type: 'command', command, timeout: TIMEOUT_SECONDS });

export const MCP_JSON = { file: '.mcp.json', server: { type: 'stdio', ...MCP_SERVER } } as const;

/** A matcher that also matches part of a name, where the agent reads it as a regular expression. */
export const anyOf = (...tools: string[]): string => tools.join('|');

export const exactly = (...tools: string[]): string => `^(${anyOf(...tools)})$`;

export function nestedReply({ refusal, context, warning }: AgentAnswer, hookEventName: string | undefined) {
  const specific = refusal
    ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
    : context && { additionalContext: context };
  if (!specific && !warning) return undefined;
  return { systemMessage: warning, hookSpecificOutput: specific ? { hookEventName, ...specific } : undefined };
}
