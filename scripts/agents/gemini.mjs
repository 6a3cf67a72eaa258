export const gemini = {
  name: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',

  launch: ({ home, url, prompt }) => ({
    args: ['--model', 'gemini-2.5-pro', '--approval-mode', 'yolo', '--prompt', prompt],
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'dummy',
      GEMINI_CLI_HOME: home,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    },
    files: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { useRipgrep: false },
      }),
    },
  }),

  shell: (command) => ({ name: 'run_shell_command', args: { command } }),
  write: (file_path, content) => ({ name: 'write_file', args: { file_path, content } }),
  mcp: (tool, args) => ({ name: `mcp_remit_${tool}`, args }),

  endpoint: /:streamGenerateContent/,
  results: (request) =>
    request.contents
      .flatMap((content) => content.parts)
      .filter((part) => part.functionResponse)
      .map((part) => JSON.stringify(part.functionResponse.response)),
  reply: (step) => [
    {
      candidates: [
        {
          content: { role: 'model', parts: [step ? { functionCall: step } : { text: 'Done.' }] },
          finishReason: 'STOP',
        },
      ],
    },
  ],
};
