// What no parser could foresee is found after the call, and told with the way back.
import { oneLine, some } from '../../base/text/text';
import { readTurns } from '../../core/callers/store/turns';
import { tellSession } from '../../core/sessions/store/sessions';
import { announceLosses, bySession, filesAtRisk, harmOf } from '../journal/aftermath';
import { type Aftermath, begunIn } from '../journal/record';
import { lossText } from '../journal/rules/lossText';
import type { HookCall } from './hookCall';
import { guardMode } from './mode';
import type { Ruling } from './verdict';

const MOST_LINES = 8;

/** Gives what the agent and the person are to hear. The sessions that it concerns hear it at their next call. */
export async function reportHarm(agent: HookCall, aftermath: Aftermath | undefined): Promise<Ruling> {
  const { writer } = agent;
  const changed = aftermath && writer ? filesAtRisk(writer.journal, aftermath, writer.session.id) : [];
  const crowd = changed.length > 0 || aftermath?.switchedTo ? await agent.crowd() : undefined;
  if (!aftermath || !crowd) return {};
  const { journal, sessions, own, standingOf, nameOf } = crowd;
  const { losses, builtOn, inConflict } = await harmOf(
    journal,
    { ...aftermath, changed },
    own,
    (id) => standingOf(id) === 'own',
  );
  const moved = aftermath.switchedTo === undefined ? [] : sessions.filter(({ id }) => standingOf(id) === 'guarded');
  if (![losses, builtOn, inConflict, moved].some(({ length }) => length > 0)) return {};
  if (guardMode((await agent.context()).snapshot) === 'off') return {};

  const isShell = agent.event.call.shell !== undefined;
  const running = [...new Set([own, ...readTurns(agent.location).flatMap((turn) => begunIn(turn)?.session ?? [])])];
  const when = isShell
    ? `while ${running.length > 1 ? 'commands' : 'a command'} of ${some(running)} ran`
    : `in an edit by ${own}`;
  const tell = (id: string, text: string) => agent.note(() => tellSession(journal, id, oneLine(text)));
  const context: string[] = [];
  const warning: string[] = [];

  agent.note(() => announceLosses(journal, losses, when));
  for (const [id, paths] of bySession(losses)) {
    const name = id && nameOf(id);

    context.push(lossText(isShell ? 'while that command ran' : 'in that edit', name, paths));
    if (id !== null || isShell) warning.push(lossText(when, name, paths));
  }
  for (const [id, paths] of bySession(inConflict)) {
    const text = `Git left a conflict in ${some(paths)}, where ${nameOf(id)} has lines. Settle it there before anyone commits.`;
    for (const list of [context, warning]) list.push(text);
    tell(id, text);
  }
  for (const [id, paths] of bySession(builtOn)) {
    context.push(
      `That changed lines of ${nameOf(id)} in ${some(paths)}. This session now builds on them, so they must be committed first or together.`,
    );
    tell(
      id,
      `${own} changed lines of this session in ${some(paths)}, and now builds on them. Read them again before you edit there.`,
    );
  }
  for (const { id } of moved)
    tell(
      id,
      `This worktree moved to the branch ${aftermath.switchedTo ?? ''} ${when}. Files may differ from what you last read.`,
    );

  const text = (said: string[]) =>
    said
      .slice(0, MOST_LINES)
      .map((line) => `Remit: ${agent.spelled(oneLine(line))}`)
      .join('\n') || undefined;
  return { context: text(context), warning: text(warning) };
}
