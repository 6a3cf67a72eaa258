import { parse, TomlError } from 'smol-toml';
import { MCP_SERVER, SIGNATURE } from '../../../agents/commands';
import { type Edit, insertLines, keepingBom, unreadableSettings } from './edit';

/** Remit's table or one beneath it, up to its last key: comments after that belong to what follows. */
const TABLE =
  /(?:(?<=\n)\r?\n)?^[ \t]*\[mcp_servers\.remit(?:\.[^\]\n]*)?\].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*(?:\r?\n)?/gm;

/** Registers the MCP server in Codex's `config.toml`, where appending a table disturbs nothing else. */
export function codexServer(file: string): Edit {
  return keepingBom({
    add(text) {
      const settings = read(text);
      if (settings instanceof TomlError) {
        const offset = text.split('\n', settings.line).join('\n').length;
        throw unreadableSettings(file, text, offset, settings.message.replace(/\n.*/s, ''));
      }
      if (Object.hasOwn(Object(settings.mcp_servers) as object, 'remit')) return text;
      const added = insertLines(text, text.length, [
        ...(text ? [''] : []),
        '[mcp_servers.remit]',
        `command = ${JSON.stringify(MCP_SERVER.command)}`,
        `args = [${MCP_SERVER.args.map((word) => JSON.stringify(word)).join(', ')}]`,
        'env_vars = ["REMIT_TASK", "REMIT_INTEGRATOR"]',
        // A delivery runs the task's checks, which seldom fit in the default minute.
        'tool_timeout_sec = 1800',
      ]);
      if (!(read(added) instanceof TomlError)) return added;
      const cause = 'an inline "mcp_servers" table cannot be added to; write each server as [mcp_servers.NAME]';
      throw unreadableSettings(file, text, text.search(/^[ \t"']*mcp_servers/m), cause);
    },
    remove: (text) => (text.match(TABLE)?.some((table) => table.includes(SIGNATURE)) ? text.replace(TABLE, '') : text),
  });
}

function read(text: string): Record<string, unknown> | TomlError {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (error instanceof TomlError) return error;
    throw error;
  }
}
