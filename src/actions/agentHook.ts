import fs from 'node:fs';
import path from 'node:path';
import type { AgentAnswer, AgentEvent } from '../model/agentEvents';
import { briefing, editRefusal, type Offence } from '../model/agentText';
import { LAUNCHER_FILE } from '../model/install/commands';
import { oneLine, shellWord } from '../model/text';
import { passes } from '../model/verdict';
import { readTold, removeOldSessions, writeTold } from '../repo/bindings';
import { statOf } from '../repo/files';
import { clearBusy, clearMarks, markBusy, markShell, renewBusy } from '../repo/marks';
import { worktreesOf } from '../repo/worktrees';
import { noteEdits, noteRefusals, renewLease } from './activity';
import { AgentSession } from './agentSession';
import { foldersOf, refuseSweep, reportShellWrites } from './agentShell';
import { type JudgedFile, judgeIn, placeOf } from './judge';
import { noticesFor } from './notices';
import { locate, type Location } from './snapshot';

/** What one hook call touches in one worktree. */
interface Visit {
  agent: AgentSession;
  /** From the root. */
  paths: string[];
}

/** Applies the rules to one event of an agent, in every worktree that the event touches. */
export async function answerAgent(event: AgentEvent, env: NodeJS.ProcessEnv): Promise<AgentAnswer> {
  const visits = visitsOf(event, env);
  const refusal = event.moment === 'before' ? await beforeCall(visits, event) : undefined;
  const facts: (string | undefined)[] = [];
  for (const { agent, paths } of visits) {
    try {
      if (event.moment === 'start') facts.push(await start(agent, env));
      if (event.moment === 'after') facts.push(...(await afterCall(agent, paths)));
      if (event.moment === 'rest') rest(agent);
      if (event.takesContext || refusal) facts.push(...(await news(agent)));
      if (event.moment !== 'rest') renewLease(await agent.context());
    } catch (error) {
      agent.warn(error);
    }
  }
  const text = [refusal, ...new Set(facts)].filter(Boolean).join('\n') || undefined;
  const warning = visits.find(({ agent }) => agent.warning)?.agent.warning;
  return refusal ? { refusal: text, warning } : { context: text, warning };
}

function visitsOf(event: AgentEvent, env: NodeJS.ProcessEnv): Visit[] {
  const { files, shell } = event.call;
  const visits = new Map<string, Visit | undefined>();
  const visit = (location: Location) => {
    if (!visits.has(location.root)) {
      const agent = AgentSession.at(location, event, env);
      visits.set(location.root, agent && { agent, paths: [] });
    }
    return visits.get(location.root);
  };
  for (const file of new Set(files)) {
    const place = placeOf(file);
    visit(place.location)?.paths.push(place.path);
  }
  for (const folder of shell ? foldersOf(shell) : files.length > 0 ? [] : [event.cwd]) visit(locate(folder));
  return [...visits.values()].filter((entry) => entry !== undefined);
}

/** Gives the reason to refuse the call, if there is one. */
async function beforeCall(visits: readonly Visit[], { call, id }: AgentEvent): Promise<string | undefined> {
  const { shell, unclear } = call;
  if (unclear && visits.length > 0) return oneLine(`Remit cannot tell whose file this is: ${unclear}`);
  for (const { agent } of shell ? visits : []) {
    const refusal = await refuseSweep(agent);
    if (refusal) return refusal;
  }

  // The mark comes before the verdict reads the barrier. So the barrier sees the mark, or the verdict sees the barrier.
  const editing = visits.filter(({ paths }) => paths.length > 0);
  const wasAtRest = editing.filter(({ agent }) => !agent.note(() => markBusy(agent.location, id, agent.hints)));
  const offences: Offence[] = [];
  for (const visit of editing) offences.push(...(await judgeEdit(visit)));
  if (offences.length > 0) {
    for (const { agent } of wasAtRest) agent.note(() => clearBusy(agent.location, id));
    return editRefusal(offences);
  }

  if (!shell) return undefined;
  // Asking for the barrier counts as rest, or two agents that both ask would wait for each other.
  const asksForBarrier = shell.commands.some(
    ({ program, args }) =>
      [program, ...args].includes('remit') && args.some((arg) => arg === 'exclusive' || arg === 'wait'),
  );
  for (const { agent } of visits) {
    agent.note(() => markShell(agent.location, id, agent.hints, shell.line));
    agent.note(() => (asksForBarrier ? clearBusy : renewBusy)(agent.location, id));
  }
  return undefined;
}

async function judgeEdit({ agent, paths }: Visit): Promise<Offence[]> {
  const judgeFile = judgeIn(agent.location, agent.hints);
  const judged: JudgedFile[] = [];
  for (const file of paths) judged.push(await judgeFile(file));
  const context = judged.at(-1)?.context ?? (await agent.context());
  agent.reuse(context);
  const refused = judged.filter((judgement) => !passes(judgement));
  if (refused.length > 0) agent.note(() => noteRefusals(context, refused));
  return refused.map((judgement) => ({ judgement, session: context.session }));
}

async function afterCall(agent: AgentSession, paths: readonly string[]): Promise<(string | undefined)[]> {
  const { call, id } = agent.event;
  const isNewlyBound = call.claimId !== undefined && (await agent.bind(call.claimId));
  const context = await agent.context();
  if (paths.length > 0) agent.note(() => noteEdits(context, paths));
  agent.note(() => renewBusy(agent.location, id));
  return [isNewlyBound ? briefing(context.session, context.snapshot) : undefined, await reportShellWrites(agent)];
}

async function start(agent: AgentSession, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { snapshot, session } = await agent.contextWithContracts();
  if (!snapshot.inUse) return undefined;
  const live = new Set(snapshot.claims.flatMap(({ id, supersedes }) => [id, ...supersedes]));
  agent.note(() => removeOldSessions(agent.location, (claim) => live.has(claim)));

  // Claude Code reads this file before each shell command, which so finds `remit` where only the editor has it.
  const launcher = path.join(agent.location.commonDir, LAUNCHER_FILE);
  const envFile = env.CLAUDE_ENV_FILE;
  if (envFile && process.platform !== 'win32' && statOf(launcher)) {
    agent.note(() => fs.appendFileSync(envFile, `export PATH="$PATH":${shellWord(path.dirname(launcher))}\n`));
  }
  return briefing(session, snapshot);
}

/** The agent may have edited in any worktree, wherever its turn ends. */
function rest({ location, event }: AgentSession): void {
  clearMarks(location, event.id);
  for (const { root, present } of worktreesOf(location)) {
    if (present && root !== location.root) clearMarks(locate(root), event.id);
  }
}

/** Each notice is given once, and again when a conversation starts afresh. */
async function news(agent: AgentSession): Promise<string[]> {
  const { location, event } = agent;
  const notices = await noticesFor(await agent.context());
  const told = notices.length === 0 || event.moment === 'start' ? [] : readTold(location, event.id);
  const fresh = notices.filter(({ key }) => !told.includes(key));
  if (fresh.length > 0)
    agent.note(() =>
      writeTold(
        location,
        event.id,
        notices.map(({ key }) => key),
      ),
    );
  return fresh.map(({ text }) => `Remit: ${text}`);
}
