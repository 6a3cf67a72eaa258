import type { AgentAnswer, AgentEvent } from './agentEvents';

/** All that sets one agent apart. Payload keys that no two agents use for different things are read in hosts/hook. */
export interface AgentProfile<Name extends string = string> {
  /** As in `remit install NAME`. Claims store it. */
  readonly name: Name;
  readonly title: string;
  /** Matches the paths that show that a repository uses it. */
  readonly signs: RegExp;
  /** A variable in its shell, which names its conversation, the very subagent, or only the kind of agent. */
  readonly shell: { readonly variable: string; readonly names: 'conversation' | 'subagent' | 'kind' };
  /** A variable in the hook at its start, which names a file that it reads before each shell command. */
  readonly envFileVariable?: string;

  /** The tools that write the files they name. */
  readonly editTools: readonly string[];
  readonly shellTools: readonly string[];
  /** An edit tool that searches the project for a relative path which does not exist as given. */
  readonly searchingTool?: string;
  /** By the agent's own names. Agents ask for approval again when an installed matcher changes. */
  readonly events: Readonly<Record<string, HookEvent>>;
  /** It also runs the hooks of the agent `from`, and expects its own replies from them. */
  readonly borrowsHooks?: { readonly from: string; hasSent(payload: object): boolean };
  /** Whether a pass before a tool call can carry context. */
  readonly takesContextBefore: boolean;
  /** What to print. `eventName` is the agent's own name for the event. */
  reply(answer: AgentAnswer, eventName: string | undefined, event?: AgentEvent): object | undefined;

  readonly hooks: HookSettings;
  /** Where the MCP server is registered. That may be the file of the hooks, or one that other agents read too. */
  readonly mcp: { readonly file: `${string}.json`; readonly server: object } | { readonly file: `${string}.toml` };
  /** What the person must still do in the agent after an install. */
  readonly nextStep: string;
}

export interface HookEvent {
  readonly moment: AgentEvent['moment'];
  /** The tools that it is wanted for. Without one, all. */
  readonly matcher?: string;
}

export interface HookSettings {
  /** From the root. */
  readonly file: string;
  /** The entry that runs `command`. */
  handler(command: string): object;
  /** The file has a `version`, and lists handlers directly instead of groups of them. */
  readonly flat?: true;
}

/** Keeps the name as a type of its own. */
export const defineAgent = <Name extends string>(profile: AgentProfile<Name>) => profile;
