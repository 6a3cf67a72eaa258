// What the person does in the editor. All their windows are one session.
import { workingClaim } from '../../core/callers/rules/caller';
import type { Context } from '../../core/context';
import { PERSON } from '../../core/sessions/rules/session';
import { findJournal, type Journal } from '../../core/sessions/store/journal';
import { changeSession, hasSessions, notePerson } from '../../core/sessions/store/sessions';
import { beginEdit, type EditCall, endEdit } from './record';

/** Copying more would hold the editor up. The rest of a large folder is then changed by nobody known. */
const MOST_FILES = 400;

export function beginSave(context: Context, paths: readonly string[]): void {
  record(context, (journal, call) => beginEdit(journal, paths.slice(0, MOST_FILES), call));
}

export function endSave(context: Context, paths: readonly string[]): void {
  record(context, (journal, call) => endEdit(journal, paths.slice(0, MOST_FILES), call));
}

/** Installed hooks are the opt-in, so a worktree in which none has run gets no record. */
function record({ snapshot, caller }: Context, write: (journal: Journal, call: EditCall) => void): void {
  const journal = findJournal(snapshot.location);
  if (!journal || !hasSessions(journal)) return;
  const claim = workingClaim(caller, snapshot);
  const session = notePerson(journal);
  if (session.claim !== claim?.id) changeSession(journal, session, { claim: claim?.id });
  write(journal, { how: 'edit', session: PERSON, work: claim?.work, id: String(process.pid) });
}
