import { claude } from './claude';
import { MCP_SERVER } from './commands';
import { anyOf, TIMEOUT_SECONDS } from './common';
import { defineAgent } from './profile';

const matchedEditTools = ['Write', 'Delete', 'StrReplace', 'ApplyPatch'];
const shellTools = ['Shell'];

export const cursor = defineAgent({
  name: 'cursor',
  title: 'Cursor',
  signs: /^\.cursor(\/|rules$|ignore$)/,
  shell: { variable: 'CURSOR_AGENT', names: 'kind' },
  // Its own matchers leave the last three out.
  editTools: [...matchedEditTools, 'Edit', 'MultiEdit', 'EditNotebook'],
  shellTools,
  events: {
    preToolUse: { moment: 'before', matcher: anyOf(...matchedEditTools, ...shellTools) },
    postToolUse: { moment: 'after', matcher: anyOf(...matchedEditTools, ...shellTools, 'MCP:.*') },
    sessionStart: { moment: 'start' },
    beforeSubmitPrompt: { moment: 'prompt' },
    stop: { moment: 'rest' },
    sessionEnd: { moment: 'end' },
  },
  borrowsHooks: { from: claude.name, hasSent: (payload) => 'cursor_version' in payload },
  takesContextBefore: false,
  // Cursor takes silence for a broken hook, and wants a permission for an edit. A shell line gets none: it could pass
  // for approval.
  reply({ refusal, context, warning }, _eventName, event) {
    if (refusal) return { permission: 'deny', user_message: refusal, agent_message: refusal };
    const isEdit = event?.moment === 'before' && !event.call.shell;
    return { permission: isEdit ? 'allow' : undefined, additional_context: context, user_message: warning };
  },
  hooks: { file: '.cursor/hooks.json', flat: true, handler: (command) => ({ command, timeout: TIMEOUT_SECONDS }) },
  // Cursor does not promise to start a server in the project's folder.
  mcp: { file: '.cursor/mcp.json', server: { ...MCP_SERVER, args: ['-C', '${workspaceFolder}', ...MCP_SERVER.args] } },
  nextStep: 'Trust the workspace in Cursor, and turn on the "remit" MCP server in its settings.',
});
