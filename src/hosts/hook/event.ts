import fs from 'node:fs';
import path from 'node:path';
import type { AgentEvent, ToolCall } from '../../agents/agentEvents';
import { PROFILES } from '../../agents/list';
import type { AgentProfile } from '../../agents/profile';
import { type Dialect, isRead } from '../../base/text/shell/command';
import { shellCommands } from '../../base/text/shell/line';
import { shortHash } from '../../base/text/text';
import { fileEndingIn, nativePath, shellPlace } from '../../core/paths';
import { isPatch, patchedFiles, patchedText, replacedFiles } from './patch';
import { asObject, parseObject, type Payload, textsAt } from './payload';

/** Gives nothing for an event that is none of Remit's business. */
export function readEvent(profile: AgentProfile, payload: Payload): AgentEvent | undefined {
  const moment = momentOf(profile, eventName(payload));
  if (!moment) return undefined;
  const cwd = resolve(process.cwd(), textsAt(payload, 'cwd', 'workspace_roots')[0] ?? '.');
  const aboutTool = moment === 'before' || moment === 'after';
  const call = aboutTool ? readCall(profile, payload, cwd) : { files: [] };
  if (!call) return undefined;
  const [subagent] = textsAt(payload, 'agent_id');
  // The Copilot CLI gives a subagent's own id as its session. Conversations without an id count as one.
  const sessions = textsAt(payload, 'conversation_id', 'session_id', 'sessionId', 'parent_agent_id');
  const session = sessions.find((id) => id !== subagent) ?? profile.name;
  const takesContext = moment === 'before' ? profile.takesContextBefore : moment === 'start' || moment === 'after';
  const [cause] = textsAt(payload, 'source', 'reason');
  const [prompt] = textsAt(payload, 'prompt', 'initial_prompt', 'session_title');
  const key = moment === 'start' ? shortHash(JSON.stringify(payload)) : undefined;
  return { profile, id: { session, subagent }, cwd, moment, cause, prompt, call, takesContext, key };
}

/** The Copilot CLI leaves the name out where the hook was registered in camel case, and from a subagent's start. */
export function eventName(payload: Payload): string | undefined {
  const [name] = textsAt(payload, 'hook_event_name', 'hookEventName');
  if (name !== undefined) return name;
  if (!('toolName' in payload)) return 'agentName' in payload ? 'SubagentStart' : undefined;
  return 'toolResult' in payload ? 'PostToolUse' : 'PreToolUse';
}

/** Another agent's name counts too, in any case, since agents run one another's hooks. */
function momentOf(profile: AgentProfile, name: string | undefined): AgentEvent['moment'] | undefined {
  const known = [profile, ...PROFILES].flatMap(({ events }) => Object.entries(events));
  return known.find(([event]) => event.toLowerCase() === name?.toLowerCase())?.[1].moment;
}

/** Each agent spells the tools of an MCP server in its own way. */
const CLAIMING_TOOL = /^(?:MCP:|.*remit\d*[-_/]+)(?:claim|resume)(?:_task)?$/i;
const CLAIMING_COMMANDS = ['claim', 'resume', 'accept'];

function readCall(profile: AgentProfile, payload: Payload, cwd: string): ToolCall | undefined {
  const [tool = ''] = textsAt(payload, 'tool_name', 'toolName');
  const given = payload.tool_input ?? payload.toolArgs;
  const input = typeof given === 'string' ? (parseObject(given) ?? { input: given }) : asObject(given);

  if (profile.shellTools.includes(tool)) return readShellCall(payload, input, cwd, dialectOf(profile, tool));
  if (!profile.editTools.includes(tool))
    return CLAIMING_TOOL.test(tool) ? { files: [], claimId: claimIdIn(payload) } : undefined;
  if (input?.command === 'view') return undefined;

  const parts = [input, ...[input?.replacements].flat().map(asObject)];
  const named = parts.flatMap((part) => textsAt(part, ...PATH_KEYS));
  const patches = named.length > 0 ? [] : textsAt(input, 'command', 'input', 'patch');
  const files = [...named.map((file) => withoutPrefix(profile, cwd, file)), ...patches.flatMap(patchedFiles)];
  const [first] = files;
  const isSought =
    tool === profile.searchingTool && first && !path.isAbsolute(first) && !fs.existsSync(resolve(cwd, first));
  const unclear = isSought
    ? `${first} does not exist as given. Repeat the edit with the file's absolute path.`
    : undefined;
  if (isSought) files[0] = fileEndingIn(cwd, first.replaceAll('\\', '/')) ?? first;
  const failed = /failure$/i.test(eventName(payload) ?? '') || !!asObject(payload.tool_response)?.error;
  const text = [input?.content, input?.file_text].find((value) => typeof value === 'string');
  const isWhole = named.length === 1 && first !== undefined && (text !== undefined || tool === 'Delete');
  const replaces = (isWhole ? [{ file: first, text }] : patches.flatMap(replacedFiles)).map((whole) => ({
    ...whole,
    file: resolve(cwd, whole.file),
  }));
  return { files: files.map((file) => resolve(cwd, file)), edit: editOf(payload, input), replaces, failed, unclear };
}

function withoutPrefix({ dropsPrefix }: AgentProfile, cwd: string, file: string): string {
  if (dropsPrefix === undefined || !file.startsWith(dropsPrefix)) return file;
  const [top = ''] = file.split(/[\\/]/);
  return top !== dropsPrefix && fs.existsSync(resolve(cwd, top))
    ? file
    : file.slice(dropsPrefix.length).replace(/^[\\/]+/, '');
}

/** On Windows only Claude Code's `Bash` is Git Bash. */
const dialectOf = ({ shellTools }: AgentProfile, tool: string): Dialect =>
  /^powershell$/i.test(tool) || (process.platform === 'win32' && !shellTools.includes('PowerShell'))
    ? 'powershell'
    : 'posix';

function editOf(payload: Payload, input: Payload | undefined): ToolCall['edit'] {
  const [id] = textsAt(payload, 'tool_use_id');
  const patch = textsAt(input, 'command', 'input', 'patch').find(isPatch);
  if (patch !== undefined) return { id, ...patchedText(patch) };
  const parts = [input, ...[input?.replacements, input?.edits].flat().map(asObject)];
  const textOf = (...keys: string[]) => {
    const found = parts.flatMap((part) => keys.map((key) => part?.[key])).filter((value) => typeof value === 'string');
    return found.length > 0 ? found.join('\n') : undefined;
  };
  const written = textOf('new_string', 'new_str', 'newString', 'content', 'file_text', 'new_source');
  return { id, old: textOf('old_string', 'old_str', 'oldString'), new: written, moves: false };
}

const PATH_KEYS = ['file_path', 'filePath', 'path', 'notebook_path', 'target_notebook', 'files'];

function readShellCall(payload: Payload, input: Payload | undefined, agentCwd: string, dialect: Dialect): ToolCall {
  const [line = ''] = textsAt(input, 'command');
  const cwd = resolve(agentCwd, textsAt(input, 'dir_path', 'workdir', 'working_directory', 'cwd')[0] ?? '.');
  const commands = shellCommands(line, dialect, cwd, shellPlace);
  const patcher = commands.find(({ program }) => /^apply_?patch$/.test(program));
  const absolute = (file: string) => resolve(patcher && isRead(patcher.cwd) ? patcher.cwd : cwd, file);
  return {
    files: patcher ? patchedFiles(line).map(absolute) : [],
    replaces: patcher && replacedFiles(line).map((whole) => ({ ...whole, file: absolute(whole.file) })),
    edit: patcher && { id: textsAt(payload, 'tool_use_id')[0], ...patchedText(line) },
    shell: { line, dialect, cwd, commands },
    // A log or a page that merely shows a claim's id must not bind whoever reads it.
    claimId: commands.some(({ args }) => args.some((arg) => CLAIMING_COMMANDS.includes(arg)))
      ? claimIdIn(payload)
      : undefined,
  };
}

/** Agents wrap a tool's output in JSON of their own, up to twice, so its quotes and line ends may be escaped. */
function claimIdIn(payload: Payload): string | undefined {
  const output = payload.tool_response ?? payload.tool_result ?? payload.toolResult ?? payload.tool_output;
  const text = JSON.stringify(output ?? payload.error ?? '')
    .replace(/\\+[nr]/g, ' ')
    .replaceAll('\\', '');
  const marker = /Claim id: ([0-9a-f-]+)|"claim":\s*\{[^{}]*?"id":\s*"([0-9a-f-]+)"/g;
  const last = [...text.matchAll(marker)].at(-1);
  return last?.[1] ?? last?.[2];
}

const resolve = (from: string, file: string): string => path.resolve(from, nativePath(file));
