// The guard's answer to a call, before it runs.
import path from 'node:path';
import type { AgentAnswer } from '../../agents/agentEvents';
import { PROFILES } from '../../agents/list';
import { exists } from '../../core/paths';
import { requireSafeState } from '../../core/safeState';
import { noteRefusedCommand } from '../edits/note';
import { filesOf } from '../journal/rules/selection';
import { mayHoldWork } from '../journal/rules/takings';
import { readFileLog } from '../journal/store/logs';
import { readWork } from '../journal/work';
import type { HookCall } from './hookCall';
import { guardMode } from './mode';
import { objectionsTo } from './objections';
import { filesInReach, runsIn } from './reach';
import type { Intent } from './rules/lineThreats';
import { harmText, isForPerson, type Objection, refusalText } from './rules/objection';
import { isSweep, type Threat } from './rules/threat';
import { type OwnWork, wayOut } from './rules/wayOut';

export type Ruling = Pick<AgentAnswer, 'refusal' | 'question' | 'context' | 'warning'>;

/** A claim's objection comes first and always counts. Another session's counts as the guard's mode says. */
export async function ruleOn(calls: readonly HookCall[], intent: Intent): Promise<Ruling> {
  const found: { agent: HookCall; objection: Objection }[] = [];
  for (const agent of intent.threats.length > 0 ? calls : [])
    for (const objection of await objectionsTo(agent, intent.threats)) found.push({ agent, objection });
  const rank = ({ objection }: (typeof found)[number]) =>
    objection.claims.length > 0 ? 0 : isForPerson(objection) ? 2 : 1;
  const [first] = found.sort((a, b) => rank(a) - rank(b));
  if (!first) return {};

  const { agent, objection } = first;
  const context = await agent.context();
  const [claim] = objection.claims;
  const mode = claim ? 'refuse' : guardMode(context.snapshot);
  if (mode === 'off') return {};
  if (mode === 'warn') {
    const warning = `Remit: ${harmText(objection)} The guard only warns here.`;
    return { context: warning, warning };
  }
  if (isForPerson(objection) && PROFILES.some(({ name, canAsk }) => name === agent.event.agent && canAsk))
    return { question: `Remit: ${harmText(objection)} It needs the person's consent.` };
  if (claim) agent.note(() => noteRefusedCommand(context, objection.threat.name, claim));
  const way = wayOut(
    objection.threat,
    intent,
    await ownWork(agent, objection, intent),
    agent.event.call.shell?.dialect,
  );
  return { refusal: refusalText(objection, agent.spelled(way), context.caller, Date.now()).join('\n') };
}

async function ownWork(
  agent: HookCall,
  { threat, own: history = [] }: Objection,
  { threats }: Intent,
): Promise<OwnWork> {
  const { location } = agent;
  const crowd = await agent.crowd();
  const family =
    crowd?.sessions.filter(({ id, parent }) => id === crowd.own || parent === crowd.own).map(({ id }) => id) ?? [];
  const isOwn = (id: string | null) => id !== null && family.includes(id);
  const status = await agent.status();
  const paths = status.dirty
    .map((change) => change.path)
    .filter((file) => crowd && mayHoldWork(readFileLog(crowd.journal, file), isOwn));
  const files = crowd ? filesOf((await readWork(crowd.journal, paths.sort(), status)).files, family) : [];
  // The way out stands for the whole line. Where that commits none of the agent's files by name, it stands for all of them.
  const discards = ({ effect }: Threat) => effect === 'discard' || effect === 'stash';
  const alike = threats
    .filter(isSweep)
    .filter(
      (sweep) =>
        (discards(threat) ? discards(sweep) : /^(stage|commit)$/.test(sweep.effect)) && runsIn(location, sweep),
    );
  const aimed = new Set(alike.flatMap((sweep) => filesInReach(location, sweep, status)));
  const reached = files.filter((file) => aimed.has(file.path));

  const folders = Array.from({ length: 99 }, (_, n) => `../${path.basename(location.root)}-${n + 2}`);
  return {
    sessions: [crowd?.own ?? '', ...family.filter((id) => id !== crowd?.own && filesOf(files, [id]).length > 0)],
    files,
    reached: reached.length > 0 || discards(threat) ? reached : files,
    isHalfway: await requireSafeState(location).then(
      () => false,
      () => true,
    ),
    history,
    spareFolder: (isSweep(threat) && threat.branch && folders.find((folder) => !exists(location, folder))) || '',
  };
}
