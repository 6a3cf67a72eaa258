import type { Context } from '../../core/context';
import { changeSession, recordsOfSession } from '../../core/sessions/store/sessions';
import { chosenSession, requireSessions } from './choose';

/** Its lines stay its own. It is live again if it goes on working. */
export function endSession(context: Context, given: string | undefined): { id: string; name: string } {
  const all = requireSessions(context);
  const { id, name } = chosenSession(context, all, given);
  for (const record of recordsOfSession(all.journal, id)) changeSession(all.journal, record, { ended: 'person' });
  return { id, name };
}
