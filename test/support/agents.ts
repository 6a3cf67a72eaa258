import assert from 'node:assert/strict';

const envelope = (file) => `*** Begin Patch\n*** Update File: ${file}\n@@\n-a\n+b\n*** End Patch\n`;
const nested = (reply) =>
  reply.hookSpecificOutput?.permissionDecision === 'deny'
    ? reply.hookSpecificOutput.permissionDecisionReason
    : undefined;
const CLAUDE_EVENTS = {
  start: 'SessionStart',
  before: 'PreToolUse',
  after: 'PostToolUse',
  rest: 'Stop',
  end: 'SessionEnd',
};

/**
 * How each agent speaks. The payloads of the first four have the fields that the real programs sent to a hook; those of
 * Cursor and VS Code follow their documentation.
 */
export const AGENTS = {
  claude: {
    edit: (file_path) => ['Edit', { file_path, old_string: 'a', new_string: 'b' }],
    output: (stdout) => ({ tool_response: { stdout, stderr: '' } }),
    mcp: 'mcp__remit__claim',
  },
  codex: {
    edit: (file) => ['apply_patch', { command: envelope(file) }],
    output: (text) => ({ tool_response: text }),
    mcp: 'mcp__remit__claim',
  },
  gemini: {
    events: { start: 'SessionStart', before: 'BeforeTool', after: 'AfterTool', rest: 'AfterAgent' },
    edit: (file_path) => ['write_file', { file_path, content: 'b' }],
    shell: 'run_shell_command',
    output: (text) => ({ tool_response: { llmContent: `Output: ${text}` } }),
    mcp: 'mcp_remit_claim',
    refusal: (reply) => (reply.decision === 'deny' ? reply.reason : undefined),
  },
  copilot: {
    fields: (session_id, cwd) => ({ session_id, cwd, timestamp: '2026-01-01T00:00:00.000Z' }),
    edit: (path) => ['Write', { path, file_text: 'b' }],
    output: (text) => ({ tool_result: { result_type: 'success', text_result_for_llm: text } }),
    mcp: 'remit-claim',
    refusal: (reply) => (reply.permissionDecision === 'deny' ? reply.permissionDecisionReason : undefined),
    context: (reply) => reply.additionalContext,
  },
  cursor: {
    events: { start: 'sessionStart', before: 'preToolUse', after: 'postToolUse', rest: 'stop' },
    fields: (conversation_id, root) => ({ conversation_id, workspace_roots: [root], cursor_version: '3.11.0' }),
    edit: (file_path) => ['Write', { file_path }],
    shell: 'Shell',
    output: (stdout) => ({ tool_output: JSON.stringify({ exitCode: 0, stdout }) }),
    mcp: 'MCP:claim',
    refusal: (reply) => (reply.permission === 'deny' ? reply.agent_message : undefined),
    context: (reply) => reply.additional_context,
  },
  vscode: {
    hook: 'copilot',
    fields: (sessionId, cwd) => ({ sessionId, cwd, timestamp: '2026-01-01T00:00:00.000Z' }),
    edit: (filePath) => ['multi_replace_string_in_file', { replacements: [{ filePath }] }],
    shell: 'run_in_terminal',
    output: (text) => ({ tool_response: text }),
    mcp: 'mcp_remit_claim',
  },
};

/** One conversation of an agent in `repo`, which calls the built hook as the real one does. */
export function agentIn(
  repo,
  kind = 'claude',
  { session = `${kind}-1`, subagent = undefined, hook = undefined, env = {} } = {},
) {
  const speech = AGENTS[kind];
  const agent = {
    payload: (moment, [tool_name, tool_input] = [], more = {}) => ({
      ...(speech.fields?.(session, repo.root) ?? { session_id: session, cwd: repo.root }),
      agent_id: subagent,
      hook_event_name: (speech.events ?? CLAUDE_EVENTS)[moment],
      tool_name,
      tool_input,
      ...more,
    }),
    send(payload) {
      const input = typeof payload === 'string' || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload);
      const { code, stdout, stderr } = repo.remit(['hook', hook ?? speech.hook ?? kind], { input, env });
      assert.equal(code, 0, stderr);
      const reply = JSON.parse(stdout || '{}');
      const context = speech.context ? speech.context(reply) : reply.hookSpecificOutput?.additionalContext;
      return { reply, stdout, stderr, refusal: (speech.refusal ?? nested)(reply), context };
    },
    event: (...parts) => agent.send(agent.payload(...parts)),
    editCall: (file) => speech.edit(repo.path(file)),
    shellCall: (command) => [speech.shell ?? 'Bash', { command }],
    /** Asks to edit, and gives the reason if that is refused. */
    ask: (file) => agent.event('before', agent.editCall(file)).refusal,
    askShell: (line) => agent.event('before', agent.shellCall(line)).refusal,
    edit(file) {
      assert.equal(agent.ask(file), undefined);
      repo.append(file, '// edited\n');
      return agent.event('after', agent.editCall(file));
    },
    /** Does `work` between the hooks of a shell command. What it returns as text is the command's output. */
    shell(line, work) {
      assert.equal(agent.askShell(line), undefined);
      const output = work();
      return agent.event('after', agent.shellCall(line), speech.output(typeof output === 'string' ? output : ''));
    },
    remit: (args) => agent.shell(`remit ${args}`, () => repo.remit(args).stdout),
    claimByMcp: (task) =>
      agent.event('after', [speech.mcp, { task }], speech.output(repo.remit(`claim ${task} --json`).stdout)),
  };
  return agent;
}
