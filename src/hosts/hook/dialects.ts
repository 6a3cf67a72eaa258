import type { AgentAnswer, AgentEvent } from '../../agents/agentEvents';
import type { Payload } from './payload';

/** What sets one agent's hooks apart. Fields that no two agents use for different things are read in event.ts. */
export interface Dialect {
  readonly name: string;
  /** The tools that write the files they name. */
  readonly editTools: readonly string[];
  readonly shellTools: readonly string[];
  /** An edit tool that searches the project for a relative path which does not exist as given. */
  readonly searchingTool?: string;
  /** Whether a pass before a tool call can carry context. */
  readonly takesContextBefore: boolean;
  /** What to print. `eventName` is the agent's own name for the event. */
  reply(answer: AgentAnswer, eventName: string | undefined, event?: AgentEvent): object | undefined;
}

/** Cursor and Copilot also run the hooks in Claude Code's settings, and expect their own dialect in return. */
export function dialectFor(agent: string, payload: Payload = {}): Dialect | undefined {
  if (agent === 'claude' && 'cursor_version' in payload) return cursor;
  if (agent === 'claude' && ('timestamp' in payload || 'toolName' in payload)) return copilot;
  return DIALECTS.find((dialect) => dialect.name === agent);
}

function nestedReply({ refusal, context, warning }: AgentAnswer, hookEventName: string | undefined) {
  const specific = refusal
    ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
    : context && { additionalContext: context };
  if (!specific && !warning) return undefined;
  return { systemMessage: warning, hookSpecificOutput: specific ? { hookEventName, ...specific } : undefined };
}

const claude: Dialect = {
  name: 'claude',
  takesContextBefore: true,
  editTools: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'],
  shellTools: ['Bash', 'PowerShell'],
  reply: nestedReply,
};

/** Codex lets a call through when the reply has a key that it does not know. */
const codex: Dialect = {
  name: 'codex',
  takesContextBefore: true,
  editTools: ['apply_patch'],
  shellTools: ['Bash'],
  reply: nestedReply,
};

const gemini: Dialect = {
  name: 'gemini',
  takesContextBefore: false,
  editTools: ['write_file', 'replace'],
  shellTools: ['run_shell_command'],
  searchingTool: 'replace',
  reply: (answer, eventName) =>
    answer.refusal ? { decision: 'deny', reason: answer.refusal } : nestedReply(answer, eventName),
};

/** Cursor takes silence for a broken hook, and wants a permission for an edit. A shell line gets none: it could pass for approval. */
const cursor: Dialect = {
  name: 'cursor',
  takesContextBefore: false,
  editTools: ['Write', 'Edit', 'MultiEdit', 'Delete', 'StrReplace', 'ApplyPatch', 'EditNotebook'],
  shellTools: ['Shell'],
  reply({ refusal, context, warning }, _eventName, event) {
    if (refusal) return { permission: 'deny', user_message: refusal, agent_message: refusal };
    const isEdit = event?.moment === 'before' && !event.call.shell;
    return { permission: isEdit ? 'allow' : undefined, additional_context: context, user_message: warning };
  },
};

/** The command line reads the flat keys and VS Code the nested ones, where the model sees only the context. */
const copilot: Dialect = {
  name: 'copilot',
  takesContextBefore: true,
  editTools: [
    'Write',
    'Edit',
    'create',
    'edit',
    'editFiles',
    'str_replace_editor',
    'apply_patch',
    'create_file',
    'edit_notebook_file',
    'insert_edit_into_file',
    'replace_string_in_file',
    'multi_replace_string_in_file',
  ],
  shellTools: ['Bash', 'bash', 'powershell', 'run_in_terminal'],
  reply(answer, hookEventName) {
    const { refusal, context, warning } = answer;
    if (!refusal)
      return context || warning ? { ...nestedReply(answer, hookEventName), additionalContext: context } : undefined;
    const denial = { permissionDecision: 'deny', permissionDecisionReason: refusal };
    return { ...denial, hookSpecificOutput: { hookEventName, ...denial, additionalContext: refusal } };
  },
};

export const DIALECTS: readonly Dialect[] = [claude, codex, gemini, cursor, copilot];
