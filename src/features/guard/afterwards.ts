// What no parser could foresee is found after the call, and told with the way back.
import { oneLine } from '../../base/text/text';
import { tellSession } from '../../core/sessions/store/sessions';
import { announceLosses, bySession, harmOf } from '../journal/aftermath';
import type { Aftermath } from '../journal/record';
import { lossText } from '../journal/rules/lossText';
import type { HookCall } from './hookCall';
import { guardMode } from './mode';
import type { Ruling } from './verdict';

/** Gives what the agent and the person are to hear. The sessions that it concerns hear it at their next call. */
export async function reportHarm(agent: HookCall, aftermath: Aftermath | undefined): Promise<Ruling> {
  const crowd = aftermath?.changed.length ? await agent.crowd() : undefined;
  if (!aftermath || !crowd) return {};
  const { journal, own, standingOf, nameOf } = crowd;
  const { losses, builtOn } = await harmOf(journal, aftermath, own, (id) => standingOf(id) === 'own');
  if (losses.length + builtOn.length === 0 || guardMode((await agent.context()).snapshot) === 'off') return {};

  const isShell = agent.event.call.shell !== undefined;
  const when = isShell ? `while a command of ${own} ran` : `in an edit by ${own}`;
  agent.note(() => announceLosses(journal, losses, when));
  const lost = (how: string, isTold: (id: string | null) => boolean) =>
    [...bySession(losses)].flatMap(([id, paths]) => {
      const name = id && nameOf(id);
      return isTold(id) ? `Remit: ${lossText(`Lines of ${name ?? 'nobody known'}`, how, name, paths)}` : [];
    });
  const changed = builtOn.map(({ path, session }) => {
    agent.note(() =>
      tellSession(
        journal,
        session,
        oneLine(
          `${own} changed lines of this session in ${path}, and now builds on them. Read the file again before you edit it.`,
        ),
      ),
    );
    return oneLine(
      `Remit: this changed lines of ${nameOf(session)} in ${path}. This session now builds on them, so they must be committed first or together.`,
    );
  });
  const context = [...lost(isShell ? 'while that command ran' : 'in that edit', () => true), ...changed].slice(
    0,
    MOST_LINES,
  );
  const warning = lost(when, (id) => id !== null || isShell).slice(0, MOST_LINES);
  const text = (lines: string[]) => lines.map((line) => agent.spelled(line)).join('\n') || undefined;
  return { context: text(context), warning: text(warning) };
}

const MOST_LINES = 8;
