// What hooks, the editor and Remit's own commands tell the journal. None of it reads more than the files at hand.
import { isSameAgent } from '../../agents/agentEvents';
import { notIgnored } from '../../base/git/ignored';
import { shortHash } from '../../base/text/text';
import { readTurns, type Turn } from '../../core/callers/store/turns';
import type { Journal } from '../../core/sessions/store/journal';
import { callsAt, callsOf, explainsChange } from './rules/calls';
import { type CommandEffect, type NamedPath, names } from './rules/commandEffect';
import { type BeginEntry, type CallWriter, type VersionEntry, versionsIn } from './rules/entries';
import { ABSENT, changedBefore } from './store/disk';
import { appendLog, hasLog, readFileLog, readSeen } from './store/logs';
import { look, lookAround, type Outset } from './store/look';

export { pruneIfDue } from './store/prune';

export interface EditCall extends Omit<BeginEntry, 'kind' | 'at' | 'call'> {
  /** The agent's id for the call. Without one, its text tells it from the session's other calls. */
  id?: string;
}

/** A write of Remit's own, which makes nobody the writer. */
export const callByRemit = (meaning: Pick<EditCall, 'undo' | 'restore' | 'lands'>): EditCall => ({
  ...meaning,
  how: 'git',
  session: null,
  id: `${process.pid} ${Date.now()}`,
});

/** A longer text would only swell the log. The call then counts as one that gave none. */
const LONGEST_TEXT = 16 << 10;
const short = (text: string | undefined) => (text !== undefined && text.length <= LONGEST_TEXT ? text : undefined);

const keyOf = (call: EditCall) => `${call.session} ${call.id ?? shortHash(`${short(call.old)}\0${short(call.new)}`)}`;

/** Keeps the files as they are, before a call changes them. */
export function beginEdit(journal: Journal, paths: readonly string[], call: EditCall): void {
  const { how, session, work, undo, restore, lands, stray } = call;
  const entry = {
    call: keyOf(call),
    how,
    session,
    work,
    undo,
    restore,
    lands,
    stray,
    old: short(call.old),
    new: short(call.new),
  };
  for (const { path, at } of look(journal, recorded(journal, paths)))
    appendLog(journal, path, [{ kind: 'begin', at, ...entry }]);
}

/** Keeps the files as the call has left them. After a failure, nobody is known to have changed them. */
export function endEdit(
  journal: Journal,
  paths: readonly string[],
  call: EditCall,
  { failed = false, moves = false } = {},
): Aftermath {
  const begun = paths.filter((path) => hasLog(journal, path));
  const seen = look(journal, recorded(journal, begun), { oneMove: moves });
  const ended = failed ? [] : seen;
  for (const { path, at } of ended) appendLog(journal, path, [{ kind: 'end', call: keyOf(call), at }]);
  return { call: keyOf(call), changed: ended.map(({ path }) => path), isTargeted: !!call.old };
}

/** Ignored files are never recorded. Git is asked once, when a clean file is first touched. */
function recorded(journal: Journal, paths: readonly string[]): string[] {
  const fresh = paths.filter((path) => !readSeen(journal, path));
  return [...paths.filter((path) => !fresh.includes(path)), ...notIgnored(journal.location, fresh)];
}

export interface Command extends CallWriter {
  line: string;
  byGit: boolean;
  makes?: CommandEffect['makes'];
  /** From the root. */
  named: readonly Omit<NamedPath, 'cwd'>[];
}

interface BegunCommand extends Command {
  outset: Outset;
}

export const begunIn = (turn: Turn) => turn.command?.begun as BegunCommand | undefined;

/** What a call left behind. */
export interface Aftermath {
  /** The call's name in the logs. */
  call: string;
  /** The files that changed while it ran. */
  changed: string[];
  /** It was an edit of lines that it named. */
  isTargeted?: boolean;
  /** The branch that the worktree came to be on meanwhile. */
  switchedTo?: string;
}

/** Keeps all that is uncommitted, before a command that can write. Its turn keeps what this gives. */
export const beginCommand = async (journal: Journal, command: Command): Promise<BegunCommand> => ({
  ...command,
  outset: (await lookAround(journal)).outset,
});

/** Notes the command in the log of each file that changed meanwhile. `written` are those that no other record explains. */
export async function endCommand(
  journal: Journal,
  turn: Turn,
): Promise<Aftermath & { written: { path: string; certain: boolean }[] }> {
  const command = begunIn(turn);
  if (!command) return { call: '', changed: [], written: [] };
  const { session, work, line, byGit, outset } = command;
  const { seen, added, outset: now } = await lookAround(journal, outset);
  const crowded = readTurns(journal.location).some((other) => !isSameAgent(other.id, turn.id) && other.command?.writes);
  const call = `${session} ${outset.end}`;
  const written: { path: string; certain: boolean }[] = [];
  // Another hook may have been the first to find a file clean.
  const listed = new Set(seen.map(({ path }) => path));
  const cleaned = (outset.dirty ?? []).flatMap((path) =>
    listed.has(path) ? [] : versionsIn(readFileLog(journal, path)).slice(-1),
  );
  const changed = [...seen, ...cleaned].filter(({ at, wasCommitted }) => at > outset.end && !wasCommitted);
  for (const { path, at, commit } of changed) {
    const isNamed = command.named.some((named) => names(named, path, added.has(path)));
    const how = byGit ? (isNamed ? 'likely' : 'git') : isNamed ? 'named' : 'likely';
    const writer = how === 'git' || (how === 'likely' && crowded) ? { session: null } : { session, work };
    const text = how === 'named' ? { old: short(line), new: short(line) } : {};
    appendLog(journal, path, [
      { kind: 'begin', call, at: outset.end, how, ...writer, ...text },
      { kind: 'end', call, at },
    ]);
    if (how === 'git' || commit !== undefined) continue;
    if (how === 'named' || isUnexplained(journal, path, outset)) written.push({ path, certain: how === 'named' });
  }
  const switchedTo = now.branch === outset.branch ? undefined : now.branch;
  return { call, changed: changed.map(({ path }) => path), written, switchedTo };
}

function isUnexplained(journal: Journal, path: string, outset: Outset): boolean {
  const entries = readFileLog(journal, path);
  const others = callsOf(entries).filter(explainsChange);
  // Somebody may have seen it for the first time meanwhile, though it changed long before.
  const isOld = ({ at, signature = '' }: VersionEntry) =>
    signature === ABSENT ? others.some((call) => call.at === at) : changedBefore(signature, outset.at);
  const isNew = (version: VersionEntry) => version.at > outset.end && !isOld(version);
  return versionsIn(entries).some((version) => isNew(version) && callsAt(others, version).length === 0);
}
