// The guard's answer to a call, before it runs.
import type { AgentAnswer } from '../../agents/agentEvents';
import { PROFILES } from '../../agents/list';
import { noteRefusedCommand } from '../edits/note';
import type { HookCall } from './hookCall';
import { guardMode } from './mode';
import { objectionsTo } from './objections';
import { ownWork } from './ownWork';
import type { Intent } from './rules/lineThreats';
import { harmText, isForPerson, type Objection, refusalText } from './rules/objection';
import { wayOut } from './rules/wayOut';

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
  const way = wayOut(objection.threat, intent, await ownWork(agent, objection, intent));
  return { refusal: refusalText(objection, agent.spelled(way), context.caller, Date.now()).join('\n') };
}
