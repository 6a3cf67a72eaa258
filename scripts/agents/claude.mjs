export const claude = {
  name: 'claude',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',

  launch: ({ home, url, prompt, unapproved }) => ({
    args: [
      '-p',
      prompt,
      '--permission-mode',
      'default',
      '--allowedTools',
      unapproved ? 'Read' : 'Bash,Write,Agent,mcp__remit',
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CONFIG_DIR: home,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    },
    files: { 'settings.json': JSON.stringify({ enabledMcpjsonServers: ['remit'] }) },
  }),

  shell: (command) => ({ name: 'Bash', input: { command } }),
  read: (file_path) => ({ name: 'Read', input: { file_path } }),
  write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
  mcp: (tool, input) => ({ name: `mcp__remit__${tool}`, input }),
  subagent: (prompt) => ({
    name: 'Agent',
    input: { description: 'A task', prompt, subagent_type: 'general-purpose', run_in_background: false },
  }),

  endpoint: /^\/v1\/messages(\?|$)/,
  results: (request) =>
    request.messages
      .flatMap((message) => message.content)
      .filter((block) => block.type === 'tool_result')
      .map((block) => JSON.stringify(block.content)),
  reply(step, id, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = step
      ? [
          { type: 'tool_use', id, name: step.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(step.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    return [
      { type: 'message_start', message: { id: `msg_${id}`, role: 'assistant', model, content: [], usage } },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};
