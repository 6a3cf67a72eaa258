export const copilot = {
  name: 'copilot',
  package: '@github/copilot',
  version: '1.0.102',

  launch: ({ home, url, prompt }) => ({
    args: ['--prompt', prompt, '--allow-all-tools', '--no-auto-update'],
    env: {
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'scripted',
      COPILOT_OFFLINE: 'true',
      COPILOT_HOME: home,
      GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true',
      GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: 'true',
    },
    files: {},
  }),

  shell: (command) => ({ name: 'bash', arguments: JSON.stringify({ command, description: 'A command' }) }),
  write: (path, file_text) => ({ name: 'create', arguments: JSON.stringify({ path, file_text }) }),
  mcp: (tool, input) => ({ name: `remit-${tool}`, arguments: JSON.stringify(input) }),
  subagent: (prompt) => ({
    name: 'task',
    arguments: JSON.stringify({
      name: 'task',
      description: 'A task',
      prompt,
      agent_type: 'general-purpose',
      mode: 'sync',
    }),
  }),

  endpoint: /\/chat\/completions$/,
  endOfStream: 'data: [DONE]\n\n',
  results: (request) =>
    request.messages.filter((message) => message.role === 'tool').map((message) => JSON.stringify(message.content)),
  reply(step, id, { model }) {
    const delta = step ? { tool_calls: [{ index: 0, id, type: 'function', function: step }] } : { content: 'Done.' };
    const choice = { index: 0, delta: { role: 'assistant', ...delta }, finish_reason: step ? 'tool_calls' : 'stop' };
    return [{ id, object: 'chat.completion.chunk', model, choices: [choice] }];
  },
};
