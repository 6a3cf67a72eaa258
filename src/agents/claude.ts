import { anyOf, commandHandler, exactly, MCP_JSON, nestedReply } from './common';
import { defineAgent } from './profile';

const editTools = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const shellTools = ['Bash', 'PowerShell'];

export const claude = defineAgent({
  name: 'claude',
  title: 'Claude Code',
  signs: /^\.claude\/|(^|\/)CLAUDE(\.local)?\.md$/,
  shell: { variable: 'CLAUDE_CODE_SESSION_ID', names: 'conversation' },
  envFileVariable: 'CLAUDE_ENV_FILE',
  editTools,
  shellTools,
  events: {
    PreToolUse: { moment: 'before', matcher: anyOf(...editTools, ...shellTools) },
    PostToolUse: { moment: 'after', matcher: exactly(...editTools, ...shellTools, 'mcp__remit__.*') },
    PostToolUseFailure: { moment: 'after', matcher: anyOf(...shellTools) },
    SessionStart: { moment: 'start' },
    SubagentStart: { moment: 'start' },
    UserPromptSubmit: { moment: 'prompt' },
    SubagentStop: { moment: 'end' },
    Stop: { moment: 'rest' },
    SessionEnd: { moment: 'end' },
  },
  takesContextBefore: true,
  reply: nestedReply,
  hooks: { file: '.claude/settings.json', handler: commandHandler },
  mcp: MCP_JSON,
  nextStep: 'Restart Claude Code, and approve the "remit" MCP server when it asks.',
});
