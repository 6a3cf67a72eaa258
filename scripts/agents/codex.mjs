export const codex = {
  name: 'codex',
  package: '@openai/codex',
  version: '0.177.3',

  launch: ({ home, root, url, prompt, sandboxed }) => ({
    // Nobody is there to approve the test's own hooks in /hooks; this flag is what Codex documents for that.
    args: ['exec', '--dangerously-bypass-hook-trust', prompt],
    env: { CODEX_HOME: home, DUMMY_KEY: 'dummy' },
    files: {
      'config.toml': `
model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "${sandboxed ? 'workspace-write' : 'danger-full-access'}"
check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
projects.${JSON.stringify(root)}.trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "${url}"
env_key = "DUMMY_KEY"
wire_api = "responses"
supports_websockets = false
`,
    },
  }),

  shell: (cmd) => ({ type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }) }),
  write: (file, content) => ({
    type: 'custom_tool_call',
    name: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${file}\n+${content.trimEnd()}\n*** End Patch\n`,
  }),
  mcp: (name, input) => ({ type: 'function_call', namespace: 'mcp__remit', name, arguments: JSON.stringify(input) }),
  subagent: (message) => [
    subagentCall('spawn_agent', { message }),
    (results) => subagentCall('wait_agent', { targets: results.at(-1).match(/[\da-f-]{36}/), timeout_ms: 120_000 }),
  ],

  endpoint: /^\/responses$/,
  results: (request) =>
    request.input.filter((item) => item.type?.endsWith('_output')).map((item) => JSON.stringify(item.output)),
  reply: (step, id) => [
    { type: 'response.created', response: { id } },
    {
      type: 'response.output_item.done',
      item: step
        ? { ...step, call_id: id }
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] },
    },
    { type: 'response.completed', response: { id } },
  ],
};

function subagentCall(name, input) {
  return { type: 'function_call', namespace: 'multi_agent_v1', name, arguments: JSON.stringify(input) };
}
