import { RemitError } from '../../base/errors';
import type { Context } from '../../core/context';
import { PERSON } from '../../core/sessions/rules/session';
import { notePerson } from '../../core/sessions/store/sessions';
import { chosenSession, openSessions, ownSession, requireSessions, type Sessions } from './choose';
import { assign } from './rules/changes';
import { appendLog } from './store/logs';
import { lookAround } from './store/look';
import { isIn, readWork } from './work';

export interface AssignOptions {
  paths: readonly string[];
  session?: string;
  nobody?: boolean;
  /** From `beforeAsking`. What was written later stays as it is. */
  until?: number;
}

/** Puts all that is written so far on record, and gives its time. An answer holds for nothing later. */
export const beforeAsking = async (context: Context): Promise<number> =>
  (await lookAround(requireSessions(context).journal)).outset.end;

/** Settles the likely and the unknown lines of some files. Certain ones keep their writers. */
export async function assignFiles(
  context: Context,
  options: AssignOptions,
): Promise<{ assigned: string[]; name: string | null }> {
  const all = withPerson(context, await openSessions(context), options.session);
  const session = options.nobody ? undefined : chosenSession(context, all, options.session);
  const own = context.caller.agent === undefined ? undefined : (ownSession(context, all) ?? session);
  if (
    context.caller.agent !== undefined &&
    (!own || own.agent !== context.caller.agent || (session && session !== own))
  )
    throw new RemitError(
      'refused',
      'person_required',
      'An agent may only settle its own lines. Ask the person to run this.',
    );

  const { outset, seen } = await lookAround(all.journal);
  const paths = seen
    .filter(({ commit, path }) => commit === undefined && isIn(options.paths)(path))
    .map(({ path }) => path);
  const work = context.snapshot.claims.find(({ id }) => id === session?.claim)?.work;
  const given = { session: session?.id ?? null, only: own?.id, work, until: options.until };
  const assigned: string[] = [];
  for (const { path, weave, at } of (await readWork(all.journal, paths.sort(), outset)).files) {
    if (assign(weave, given).every((line, index) => line === weave[index])) continue;
    appendLog(all.journal, path, [{ kind: 'assign', at, ...given }]);
    assigned.push(path);
  }
  return { assigned, name: session?.name ?? null };
}

/** The person has a session from their first save in the editor, or from here. */
function withPerson(context: Context, all: Sessions, given: string | undefined): Sessions {
  const isPerson = given === PERSON || given === all.nameOf(PERSON);
  if (!isPerson || all.sessions.some(({ id }) => id === PERSON)) return all;
  notePerson(all.journal);
  return requireSessions(context);
}
