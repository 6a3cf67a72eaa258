// What an agent's hooks put into the journal. Nothing here stops a call.
import { bestEffort } from '../../base/files/files';
import { workingClaim } from '../../core/callers/rules/caller';
import { readBinding } from '../../core/callers/store/bindings';
import { sessionTitle, TURN_LAPSES_MS } from '../../core/sessions/rules/session';
import { changeSession, recordsOfSession, takeNews } from '../../core/sessions/store/sessions';
import { type Aftermath, beginEdit, type EditCall, endEdit, pruneIfDue } from '../journal/record';
import { commandEffect } from '../journal/rules/commandEffect';
import type { HookCall } from './hookCall';
import { noteVisit } from './store/visits';

/** Keeps the session's record up to date: its title, its claim, its turn and its end. */
export async function noteSession(agent: HookCall, env: NodeJS.ProcessEnv, wasRefused: boolean): Promise<void> {
  const { writer, event } = agent;
  if (!writer) return;
  const { journal, session } = writer;
  const { caller, snapshot } = await agent.context();
  const title = session.title || sessionTitle(event.prompt ?? '', env);
  const claim = workingClaim(caller, snapshot)?.id;
  const ended = event.moment === 'end' ? (event.cause ?? 'other') : undefined;
  const rests = event.moment === 'rest' || (event.moment === 'start' && session.parent === undefined) || undefined;
  const stages = !wasRefused && event.call.shell !== undefined && commandEffect(event.call.shell.commands).stages;
  // A command that the person turned down reports no end, but its turn does.
  const earlier = rests && session.stagesUntil ? Math.min(session.stagesUntil, Date.now()) : session.stagesUntil;
  const stagesUntil = stages ? Date.now() + (event.moment === 'before' ? TURN_LAPSES_MS : 0) : earlier;
  if (title !== session.title || claim !== session.claim || rests !== session.rests || stages || ended !== undefined)
    agent.note(() => changeSession(journal, session, { title, claim, rests, stagesUntil, ended }));
  if (event.moment === 'after') bestEffort(() => noteVisit(event.id, agent.location.root));
  if (event.moment === 'rest') agent.note(() => pruneIfDue(journal));
}

/** After `/clear` a conversation has a new id, and goes on with the claim of the one that it replaces. */
export async function inheritClaim(agent: HookCall): Promise<void> {
  const { writer, location, hints } = agent;
  if (!writer || hints.binding !== undefined) return;
  const bindings = recordsOfSession(writer.journal, writer.session.id).map(
    ({ conversation }) => conversation && readBinding(location, conversation),
  );
  for (const binding of bindings) if (binding !== undefined && (await agent.bind(binding))) return;
}

/** After the edit, it gives what that changed. */
export async function noteEdit(agent: HookCall): Promise<Aftermath | undefined> {
  const { writer, paths, event } = agent;
  if (!writer || paths.length === 0) return undefined;
  const { caller, snapshot } = await agent.context();
  const { failed, edit } = event.call;
  const call: EditCall = {
    ...edit,
    how: 'edit',
    session: writer.session.id,
    work: workingClaim(caller, snapshot)?.work,
  };
  if (event.moment === 'after')
    return agent.note(() => endEdit(writer.journal, paths, call, { failed, moves: edit?.moves }));
  agent.note(() => beginEdit(writer.journal, paths, call));
  return undefined;
}

/** What was done to the session's work since its last call. */
export function sessionNews(agent: HookCall): string[] {
  const { writer } = agent;
  return ((writer && agent.note(() => takeNews(writer.journal, writer.session.id))) ?? []).map(
    (text) => `Remit: ${agent.spelled(text)}`,
  );
}
