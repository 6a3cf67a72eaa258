import { claude } from './claude';
import { MCP_SERVER } from './commands';
import { anyOf } from './common';
import { defineAgent } from './profile';

const matchedEditTools = ['Write', 'Delete', 'StrReplace', 'ApplyPatch'];
const shellTools = ['Shell'];

export const cursor = defineAgent({
  name: 'cursor',
  title: 'Cursor',
  letter: 'U',
  signs: /^\.cursor(\/|rules$|ignore$)/,
  shell: { CURSOR_CONVERSATION_ID: 'conversation', CURSOR_AGENT: 'kind' },
  // Its own matchers leave the last three out.
  editTools: [...matchedEditTools, 'Edit', 'MultiEdit', 'EditNotebook'],
  shellTools,
  editsLookWhole: true,
  events: {
    preToolUse: { moment: 'before', matcher: anyOf(...matchedEditTools, ...shellTools) },
    postToolUse: { moment: 'after', matcher: anyOf(...matchedEditTools, ...shellTools, 'MCP:.*') },
    postToolUseFailure: { moment: 'after', matcher: anyOf(...shellTools) },
    sessionStart: { moment: 'start' },
    beforeSubmitPrompt: { moment: 'prompt' },
    stop: { moment: 'rest' },
    sessionEnd: { moment: 'end' },
  },
  borrowsHooks: { from: claude.name, hasSent: (payload) => 'cursor_version' in payload },
  takesContextBefore: false,
  appendsPayload: true,
  // Cursor takes silence for a broken hook, so a pass is `{}`.
  reply: ({ refusal, context, warning }) =>
    refusal
      ? { permission: 'deny', user_message: refusal, agent_message: refusal }
      : { additional_context: context, user_message: warning },
  hooks: {
    file: '.cursor/hooks.json',
    user: { folder: '.cursor', file: 'hooks.json' },
    flat: true,
    handler: (command, timeout) => ({ command, timeout }),
    getsHereDocument: true,
  },
  // Cursor does not promise to start a server in the project's folder.
  mcp: { file: '.cursor/mcp.json', server: { ...MCP_SERVER, args: ['-C', '${workspaceFolder}', ...MCP_SERVER.args] } },
  nextStep: 'Trust the workspace in Cursor, and turn on the "remit" MCP server in its settings.',
  nextStepForUser: 'Restart Cursor.',
});
