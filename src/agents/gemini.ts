import { MCP_SERVER } from './commands';
import { commandHandler, exactly, nestedReply } from './common';
import { defineAgent } from './profile';

const searchingTool = 'replace';
const editTools = ['write_file', searchingTool];
const shellTools = ['run_shell_command'];
const file = '.gemini/settings.json';

export const gemini = defineAgent({
  name: 'gemini',
  title: 'Gemini CLI',
  letter: 'G',
  signs: /^\.gemini\/|(^|\/)GEMINI\.md$/,
  shell: { GEMINI_CLI: 'kind' },
  skipsGitHooks: true,
  editTools,
  shellTools,
  searchingTool,
  dropsPrefix: '@',
  events: {
    BeforeTool: { moment: 'before', matcher: exactly(...editTools, ...shellTools) },
    AfterTool: { moment: 'after', matcher: exactly(...editTools, ...shellTools, 'mcp_remit_.*') },
    SessionStart: { moment: 'start' },
    BeforeAgent: { moment: 'prompt' },
    AfterAgent: { moment: 'rest' },
    SessionEnd: { moment: 'end' },
  },
  takesContextBefore: false,
  // Its hooks can ask too, but without a terminal it then waits for ever.
  reply: (answer, eventName) =>
    answer.refusal ? { decision: 'deny', reason: answer.refusal } : nestedReply(answer, eventName),
  hooks: {
    file,
    user: { variable: 'GEMINI_CLI_HOME', folder: '', file },
    handler: (command, seconds) => ({ name: 'remit', ...commandHandler(command, seconds * 1000) }),
  },
  mcp: { file, server: MCP_SERVER },
  nextStep: 'Restart Gemini CLI and trust the folder.',
  nextStepForUser: 'Restart Gemini CLI.',
});
