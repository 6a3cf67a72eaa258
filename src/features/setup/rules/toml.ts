import { MCP_SERVER, SIGNATURE } from '../../../agents/commands';
import { type Edit, insertLines, keepingBom, unreadableSettings } from './edit';

const SERVERS = String.raw`["']?mcp_servers["']?`;
const NAME = String.raw`["']?remit["']?`;

/** The `remit` server as a table, as a dotted key, or as a key of `[mcp_servers]`. */
const DEFINED = new RegExp(
  String.raw`^[ \t]*(\[?[ \t]*${SERVERS}[ \t]*\.[ \t]*${NAME}[ \t]*[\].=]|\[[ \t]*${SERVERS}[ \t]*\].*\r?\n((?![ \t]*\[).*\r?\n)*?[ \t]*${NAME}[ \t]*[.=])`,
  'm',
);
const INLINE_SERVERS = new RegExp(String.raw`^[ \t]*${SERVERS}[ \t]*=`, 'm');

/** Remit's table or one beneath it, up to its last key: comments after that belong to what follows. */
const TABLE =
  /(?:(?<=\n)\r?\n)?^[ \t]*\[mcp_servers\.remit(?:\.[^\]\n]*)?\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*(?:\r?\n)?/gm;

/** Registers the MCP server in Codex's `config.toml`, where appending a table disturbs nothing else. */
export function codexServer(file: string): Edit {
  return keepingBom({
    add(text) {
      if (DEFINED.test(text)) return text;
      const inline = INLINE_SERVERS.exec(text);
      if (inline) {
        const cause = 'an inline "mcp_servers" table cannot be added to; write each server as [mcp_servers.NAME]';
        throw unreadableSettings(file, text, inline.index, cause);
      }
      return insertLines(text, text.length, [
        ...(text ? [''] : []),
        '[mcp_servers.remit]',
        `command = ${JSON.stringify(MCP_SERVER.command)}`,
        `args = [${MCP_SERVER.args.map((word) => JSON.stringify(word)).join(', ')}]`,
        'env_vars = ["REMIT_TASK", "REMIT_INTEGRATOR"]',
        // A delivery runs the task's checks, which seldom fit in the default minute.
        'tool_timeout_sec = 1800',
      ]);
    },
    remove: (text) => (text.match(TABLE)?.some((table) => table.includes(SIGNATURE)) ? text.replace(TABLE, '') : text),
  });
}
