import { findNodeAtLocation, getNodePath, type Node } from 'jsonc-parser';
import { type Agent, hookCommand, MCP_SERVER, SIGNATURE } from '../../../agents/commands';
import { type Edit, keepingBom } from './edit';
import { JsonSettings } from './json';
import { codexServer } from './toml';

export interface AgentSetup {
  name: string;
  /** By path from the root. */
  files: Record<string, Edit>;
  /** What the person must still do in the agent. */
  nextStep: string;
}

interface Hooks {
  /** The matcher for each event; the empty one matches all. */
  events: Record<string, string>;
  handler: { command: string } & Record<string, unknown>;
  /** Cursor and Copilot list handlers directly, in a file with a `version`. The others list groups of them. */
  flat?: true;
}

const TIMEOUT_SECONDS = 10;
const CLAUDE_TOOLS = 'Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell';
const GEMINI_TOOLS = 'write_file|replace|run_shell_command';
const CURSOR_TOOLS = 'Write|Delete|StrReplace|ApplyPatch|Shell';

const handler = (agent: Agent) => ({ type: 'command', command: hookCommand(agent), timeout: TIMEOUT_SECONDS });
const unmatched = (...events: string[]) => Object.fromEntries(events.map((event) => [event, '']));

/** Claude Code and Copilot CLI read the same file. */
const mcpJson = jsonEdit('.mcp.json', { server: { type: 'stdio', ...MCP_SERVER } });

export const AGENT_SETUPS: Record<Agent, AgentSetup> = {
  claude: {
    name: 'Claude Code',
    files: {
      ...jsonEdit('.claude/settings.json', {
        hooks: {
          handler: handler('claude'),
          events: {
            PreToolUse: CLAUDE_TOOLS,
            PostToolUse: `^(${CLAUDE_TOOLS}|mcp__remit__.*)$`,
            PostToolUseFailure: 'Bash|PowerShell',
            ...unmatched('SessionStart', 'SubagentStart', 'SubagentStop', 'Stop', 'SessionEnd'),
          },
        },
      }),
      ...mcpJson,
    },
    nextStep: 'Restart Claude Code, and approve the "remit" MCP server when it asks.',
  },
  codex: {
    name: 'Codex',
    files: {
      ...jsonEdit('.codex/hooks.json', {
        hooks: {
          // Codex may use cmd.exe, which has no single quotes. It lets a tool run when the command is missing.
          handler: { ...handler('codex'), commandWindows: 'remit hook codex' },
          events: {
            PreToolUse: '^(apply_patch|Bash)$',
            PostToolUse: '^(apply_patch|Bash|mcp__remit__.*)$',
            ...unmatched('SessionStart', 'SubagentStart', 'SubagentStop', 'Stop', 'SessionEnd'),
          },
        },
      }),
      '.codex/config.toml': codexServer('.codex/config.toml'),
    },
    nextStep: 'Restart Codex, trust the project, and approve the hooks in /hooks. It skips them until you do.',
  },
  gemini: {
    name: 'Gemini CLI',
    files: jsonEdit('.gemini/settings.json', {
      hooks: {
        handler: { name: 'remit', ...handler('gemini'), timeout: TIMEOUT_SECONDS * 1000 },
        events: {
          BeforeTool: `^(${GEMINI_TOOLS})$`,
          AfterTool: `^(${GEMINI_TOOLS}|mcp_remit_.*)$`,
          ...unmatched('SessionStart', 'AfterAgent', 'SessionEnd'),
        },
      },
      server: MCP_SERVER,
    }),
    nextStep: 'Restart Gemini CLI and trust the folder.',
  },
  cursor: {
    name: 'Cursor',
    files: {
      ...jsonEdit('.cursor/hooks.json', {
        hooks: {
          flat: true,
          handler: { command: hookCommand('cursor'), timeout: TIMEOUT_SECONDS },
          events: {
            preToolUse: CURSOR_TOOLS,
            postToolUse: `${CURSOR_TOOLS}|MCP:.*`,
            ...unmatched('sessionStart', 'stop', 'sessionEnd'),
          },
        },
      }),
      // Cursor does not promise to start a server in the project's folder.
      ...jsonEdit('.cursor/mcp.json', {
        server: { ...MCP_SERVER, args: ['-C', '${workspaceFolder}', ...MCP_SERVER.args] },
      }),
    },
    nextStep: 'Trust the workspace in Cursor, and turn on the "remit" MCP server in its settings.',
  },
  copilot: {
    name: 'GitHub Copilot',
    files: {
      ...jsonEdit('.github/hooks/remit.json', {
        hooks: {
          flat: true,
          handler: handler('copilot'),
          // With these spellings the payload names its event.
          events: unmatched('PreToolUse', 'PostToolUse', 'SessionStart', 'Stop', 'SessionEnd'),
        },
      }),
      ...mcpJson,
    },
    nextStep: 'Restart Copilot and trust the folder.',
  },
};

function jsonEdit(file: string, { hooks, server }: { hooks?: Hooks; server?: object }): Record<string, Edit> {
  const serverPath = ['mcpServers', 'remit'];
  const edit: Edit = {
    add(text) {
      let settings = new JsonSettings(file, text);
      if (hooks) settings = addHooks(settings, hooks);
      // A server of that name that is there already may have been adjusted on purpose.
      if (server && !settings.find(serverPath)) settings = settings.add(serverPath, server);
      return settings.text;
    },
    remove(text) {
      if (!text.includes(SIGNATURE)) return text;
      let settings = removeHandlers(new JsonSettings(file, text), () => true);
      const entry = settings.find(serverPath);
      if (entry && settings.source(entry).includes(SIGNATURE)) settings = settings.remove(entry);
      return /^\s*\{\s*("version"\s*:\s*1\s*)?\}\s*$/.test(settings.text) ? '' : settings.text;
    },
  };
  return { [file]: keepingBom(edit) };
}

function addHooks(original: JsonSettings, { events, handler, flat }: Hooks): JsonSettings {
  // Only the matcher and the command are compared, so a timeout that the person changed stays.
  let settings = removeHandlers(
    original,
    ({ event, entry, node }) =>
      field(node, 'command') !== handler.command || (field(entry, 'matcher') ?? '') !== events[event],
  );
  if (flat && !settings.find(['version'])) settings = settings.add(['version'], 1);
  const present = new Set(remitHandlers(settings).map(({ event }) => event));
  for (const [event, matcher] of Object.entries(events)) {
    if (present.has(event)) continue;
    const entry = { ...(matcher ? { matcher } : {}), ...(flat ? handler : { hooks: [handler] }) };
    settings = settings.add(['hooks', event, -1], entry);
  }
  return settings;
}

interface Handler {
  event: string;
  /** The item of the event's list: the handler itself, or its group. */
  entry: Node;
  node: Node;
  alone: boolean;
}

function removeHandlers(settings: JsonSettings, unwanted: (handler: Handler) => boolean): JsonSettings {
  const found = remitHandlers(settings).find(unwanted);
  return found ? removeHandlers(settings.remove(found.alone ? found.entry : found.node), unwanted) : settings;
}

function remitHandlers(settings: JsonSettings): Handler[] {
  const entries = (settings.find(['hooks'])?.children ?? []).flatMap((event) => event.children?.[1]?.children ?? []);
  return entries.flatMap((entry) => {
    const nodes = findNodeAtLocation(entry, ['hooks'])?.children ?? [entry];
    return nodes
      .filter((node) => field(node, 'command')?.includes(SIGNATURE))
      .map((node) => ({ event: String(getNodePath(entry)[1]), entry, node, alone: nodes.length === 1 }));
  });
}

function field(node: Node, key: string): string | undefined {
  const value: unknown = findNodeAtLocation(node, [key])?.value;
  return typeof value === 'string' ? value : undefined;
}
