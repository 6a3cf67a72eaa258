import type { Dialect, ShellCommand } from '../base/text/shell/command';
import type { AgentProfile } from './profile';

/** What a coding agent reports through a hook, in terms that no longer depend on which agent it is. */
export interface AgentEvent {
  readonly profile: AgentProfile;
  readonly id: AgentId;
  readonly cwd: string;
  /** `before` and `after` a tool call; `rest` at the end of a turn, and `end` at that of the conversation. */
  readonly moment: 'start' | 'prompt' | 'before' | 'after' | 'rest' | 'end';
  /** Why the conversation starts or ends, such as `clear`. */
  readonly cause?: string;
  /** What the person asked for. */
  readonly prompt?: string;
  readonly call: ToolCall;
  /** Whether the answer's `context` would reach the model. */
  readonly takesContext: boolean;
  /** The same for an event that comes twice, through two installed entries. Only a start has one. */
  readonly key?: string;
}

export interface AgentId {
  /** The agent's own id for the conversation. */
  readonly session: string;
  readonly subagent?: string;
}

/** Empty where the event is not about a tool, or the tool is none of Remit's business. */
export interface ToolCall {
  /** Absolute paths of the files that it says it writes. */
  readonly files: readonly string[];
  /** What tells this edit from another, and the text that it says it removes and adds. */
  readonly edit?: { readonly id?: string; readonly old?: string; readonly new?: string; readonly moves: boolean };
  readonly failed?: boolean;

  readonly shell?: ShellLine;
  /** The files that it replaces as a whole, or deletes where there is no text. */
  readonly replaces?: readonly { readonly file: string; readonly text?: string }[];
  /** The claim that its output says was granted or resumed. */
  readonly claimId?: string;
  /** Why its files are only a guess. */
  readonly unclear?: string;
}

export interface ShellLine {
  readonly line: string;
  readonly dialect: Dialect;
  /** Where it starts. */
  readonly cwd: string;
  readonly commands: readonly ShellCommand[];
}

/** An empty answer is a pass, which leaves the decision to the agent's own permission rules. */
export interface AgentAnswer {
  /** Stops the call, and tells the model why. */
  readonly refusal?: string;
  /** Leaves the call to the person. Only an agent that `canAsk` gets one. */
  readonly question?: string;
  /** Facts for the model. */
  readonly context?: string;
  /** For the person. */
  readonly warning?: string;
}

export const isSameAgent = (a: AgentId, b: AgentId): boolean => a.session === b.session && a.subagent === b.subagent;
