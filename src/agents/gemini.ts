import { MCP_SERVER } from './commands';
import { commandHandler, exactly, nestedReply, TIMEOUT_SECONDS } from './common';
import { defineAgent } from './profile';

const searchingTool = 'replace';
const editTools = ['write_file', searchingTool];
const shellTools = ['run_shell_command'];
const file = '.gemini/settings.json';

export const gemini = defineAgent({
  name: 'gemini',
  title: 'Gemini CLI',
  signs: /^\.gemini\/|(^|\/)GEMINI\.md$/,
  shell: { variable: 'GEMINI_CLI', names: 'kind' },
  editTools,
  shellTools,
  searchingTool,
  events: {
    BeforeTool: { moment: 'before', matcher: exactly(...editTools, ...shellTools) },
    AfterTool: { moment: 'after', matcher: exactly(...editTools, ...shellTools, 'mcp_remit_.*') },
    SessionStart: { moment: 'start' },
    BeforeAgent: { moment: 'prompt' },
    AfterAgent: { moment: 'rest' },
    SessionEnd: { moment: 'end' },
  },
  takesContextBefore: false,
  reply: (answer, eventName) =>
    answer.refusal ? { decision: 'deny', reason: answer.refusal } : nestedReply(answer, eventName),
  hooks: {
    file,
    handler: (command) => ({ name: 'remit', ...commandHandler(command), timeout: TIMEOUT_SECONDS * 1000 }),
  },
  mcp: { file, server: MCP_SERVER },
  nextStep: 'Restart Gemini CLI and trust the folder.',
});
