import { findNodeAtLocation, getNodePath, type Node } from 'jsonc-parser';
import { hookCommand, SIGNATURE } from '../../../agents/commands';
import { TIMEOUT_SECONDS } from '../../../agents/common';
import { type Agent, profileOf } from '../../../agents/list';
import type { AgentProfile } from '../../../agents/profile';
import { type Edit, keepingBom } from './edit';
import { JsonSettings } from './json';
import { codexServer } from './toml';

/** How Remit gets into an agent's settings, by path from the root. */
export function settingsEdits(agent: Agent): Record<string, Edit> {
  const profile = profileOf(agent);
  const { hooks, mcp } = profile;
  const ofHooks = { [hooks.file]: hooksEdit(agent, hooks.file) };
  if (!('server' in mcp)) return { ...ofHooks, [mcp.file]: codexServer(mcp.file) };
  const { file, server } = mcp;
  return { ...ofHooks, [file]: jsonEdit(file, { hooksOf: file === hooks.file ? profile : undefined, server }) };
}

/** How the hooks alone get into a file. */
export const hooksEdit = (agent: Agent, file: string): Edit => jsonEdit(file, { hooksOf: profileOf(agent) });

/** The commands of Remit's entries in a settings file. */
export const hookCommandsIn = (file: string, text: string): string[] => [
  ...new Set(
    remitHandlers(new JsonSettings(file, text.replace(/^\uFEFF/, ''))).flatMap(
      ({ node }) => field(node, 'command') ?? [],
    ),
  ),
];

function jsonEdit(file: string, { hooksOf, server }: { hooksOf?: AgentProfile; server?: object }): Edit {
  const serverPath = ['mcpServers', 'remit'];
  const edit: Edit = {
    add(text) {
      let settings = new JsonSettings(file, text);
      if (hooksOf) settings = addHooks(settings, hooksOf);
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
  return keepingBom(edit);
}

function addHooks(original: JsonSettings, profile: AgentProfile): JsonSettings {
  const { events, hooks } = profile;
  const command = hookCommand(profile);
  const matchers = new Map(Object.entries(events).map(([event, { matcher = '' }]) => [event, matcher]));
  // Only the matcher and the command are compared, so a timeout that the person changed stays.
  let settings = removeHandlers(
    original,
    ({ event, entry, node }) =>
      field(node, 'command') !== command || (field(entry, 'matcher') ?? '') !== matchers.get(event),
  );
  if (hooks.flat && !settings.find(['version'])) settings = settings.add(['version'], 1);
  const present = new Set(remitHandlers(settings).map(({ event }) => event));
  for (const [event, matcher] of matchers) {
    if (present.has(event)) continue;
    const handler = hooks.handler(command, events[event]?.seconds ?? TIMEOUT_SECONDS);
    const entry = { ...(matcher ? { matcher } : {}), ...(hooks.flat ? handler : { hooks: [handler] }) };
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
