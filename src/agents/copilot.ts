import { claude } from './claude';
import { commandHandler, permissionOf, MCP_JSON, nestedReply } from './common';
import { defineAgent } from './profile';

export const copilot = defineAgent({
  name: 'copilot',
  title: 'GitHub Copilot',
  letter: 'P',
  signs: /^\.github\/(copilot-instructions\.md$|(instructions|prompts|agents|chatmodes|hooks)\/)/,
  shell: { COPILOT_AGENT_SESSION_ID: 'conversation' },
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
  // With these spellings the payload names its event.
  events: {
    PreToolUse: { moment: 'before' },
    PostToolUse: { moment: 'after' },
    SessionStart: { moment: 'start' },
    SubagentStart: { moment: 'start' },
    UserPromptSubmit: { moment: 'prompt' },
    Stop: { moment: 'rest' },
    SessionEnd: { moment: 'end' },
  },
  borrowsHooks: { from: claude.name, hasSent: (payload) => 'timestamp' in payload || 'toolName' in payload },
  takesContextBefore: true,
  canAsk: true,
  // The command line reads the flat keys and VS Code the nested ones, where the model sees only the context.
  reply(answer, hookEventName) {
    const { refusal, context } = answer;
    const nested = nestedReply({ ...answer, context: refusal ?? context }, hookEventName);
    return nested && { ...permissionOf(answer), ...nested, additionalContext: context };
  },
  hooks: {
    file: '.github/hooks/remit.json',
    user: { variable: 'COPILOT_HOME', folder: '.copilot', file: 'hooks/remit.json' },
    flat: true,
    handler: commandHandler,
  },
  mcp: MCP_JSON,
  nextStep: 'Restart Copilot and trust the folder.',
  nextStepForUser: 'Restart Copilot.',
});
