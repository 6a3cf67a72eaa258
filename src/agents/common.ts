// The forms that several agents have in common.
import type { AgentAnswer } from './agentEvents';
import { MCP_SERVER } from './commands';

export const TIMEOUT_SECONDS = 10;

export const commandHandler = (command: string, timeout: number) => ({ type: 'command', command, timeout });

export const MCP_JSON = { file: '.mcp.json', server: { type: 'stdio', ...MCP_SERVER } } as const;

/** A matcher that also matches part of a name, where the agent reads it as a regular expression. */
export const anyOf = (...tools: string[]): string => tools.join('|');

export const exactly = (...tools: string[]): string => `^(${anyOf(...tools)})$`;

/** The answer to a call that does not simply pass, in Claude Code's words. */
export function permissionOf({ refusal, question }: AgentAnswer) {
  const permissionDecisionReason = refusal ?? question;
  return permissionDecisionReason === undefined
    ? undefined
    : { permissionDecision: refusal ? 'deny' : 'ask', permissionDecisionReason };
}

export function nestedReply(answer: AgentAnswer, hookEventName: string | undefined) {
  const { context, warning } = answer;
  const decision = permissionOf(answer);
  const specific = (decision ?? context) && { ...decision, additionalContext: context };
  if (!specific && !warning) return undefined;
  return { systemMessage: warning, hookSpecificOutput: specific ? { hookEventName, ...specific } : undefined };
}
