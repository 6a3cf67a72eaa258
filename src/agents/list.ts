import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';
import type { AgentProfile } from './profile';

/** Where a payload or a shell fits several agents, the first one counts. */
export const PROFILES = [claude, codex, gemini, cursor, copilot];

export const AGENTS = PROFILES.map(({ name }) => name);
export const INSTALLABLE = [...AGENTS, 'git'] as const;
export type Agent = (typeof AGENTS)[number];
export type Installable = (typeof INSTALLABLE)[number];

export const profileOf = (agent: Agent) => PROFILES.find(({ name }) => name === agent) as AgentProfile;

/** The agent that sent `payload` to the hook that was installed for `agent`. */
export const senderOf = (agent: Agent, payload: object = {}): AgentProfile =>
  PROFILES.find(({ borrowsHooks }) => borrowsHooks?.from === agent && borrowsHooks.hasSent(payload)) ??
  profileOf(agent);
