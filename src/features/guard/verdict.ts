// The guard's answer to a call, before it runs.
import type { AgentAnswer } from '../../agents/agentEvents';
import { noteRefusedCommand } from '../edits/note';
import type { HookCall } from './hookCall';
import { guardMode } from './mode';
import { objectionsTo } from './objections';
import { ownWork } from './ownWork';
import type { Intent } from './rules/lineThreats';
import { harmText, isForPerson, type Objection, rankOf, refusalText } from './rules/objection';
import { SEE_STATUS, wayOut } from './rules/wayOut';

export type Ruling = Pick<AgentAnswer, 'refusal' | 'question' | 'context' | 'warning'>;

/** A claim's objection always counts. Another session's counts as the guard's mode says. */
export async function ruleOn(calls: readonly HookCall[], intent: Intent): Promise<Ruling> {
  const found: { agent: HookCall; objection: Objection }[] = [];
  for (const agent of intent.threats.length > 0 ? calls : []) {
    // What cannot be weighed passes, and must still be copied first.
    const objections = await objectionsTo(agent, intent.threats).catch((error: unknown) => agent.warn(error));
    for (const objection of objections ?? []) found.push({ agent, objection });
  }
  const [first] = found.sort((a, b) => rankOf(a.objection) - rankOf(b.objection));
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
  if (isForPerson(objection) && agent.event.profile.canAsk)
    return { question: `Remit: ${harmText(objection)} It needs the person's consent.` };
  if (claim) agent.note(() => noteRefusedCommand(context, objection.threat.name, claim));
  const way = await ownWork(agent, objection, intent).then(
    (own) => wayOut(objection.threat, intent, own),
    () => SEE_STATUS,
  );
  return { refusal: refusalText(objection, agent.spelled(way), context.caller, Date.now()).join('\n') };
}
