// Which session made a commit or a stash entry.
import { isSameAgent } from '../../agents/agentEvents';
import { logCommits, type LoggedCommit, stashBranch, stashEntries } from '../../base/git/history';
import { readTurns, type Turn } from '../../core/callers/store/turns';
import type { Journal } from '../../core/sessions/store/journal';
import { begunIn } from './record';
import { appendMade, countMade, type Maker, readMakers } from './store/made';

/** A running command that has yet to commit or stash. */
function pendingIn(journal: Journal, turn: Turn) {
  const { session, line = '', makes = [], outset } = begunIn(turn) ?? {};
  return session && outset && makes.length > 0 && countMade(journal, session, outset.at) < makes.length
    ? { session, line, makes, outset }
    : undefined;
}

/** Notes what a command has committed or stashed so far. */
export async function noteMade(journal: Journal, turn: Turn): Promise<void> {
  const pending = pendingIn(journal, turn);
  if (!pending) return;
  const { session, line, makes, outset } = pending;
  const { location } = journal;
  const isFromHere = ({ subject }: LoggedCommit) => stashBranch(subject) === (outset.branch ?? '(no branch)');
  const found = [
    ...(makes.includes('commit') ? await logCommits(location, ['HEAD', `^${outset.head}`]) : []),
    ...(makes.includes('stash') ? (await stashEntries(location)).filter(isFromHere) : []),
  ].filter(({ committed }) => committed >= Math.floor(outset.at / 1000));
  // Where another session is about to do the same, only the message in the line tells.
  const isCrowded = readTurns(location).some(
    (other) => !isSameAgent(other.id, turn.id) && pendingIn(journal, other)?.makes.some((kind) => makes.includes(kind)),
  );
  const makersOf = readMakers([journal]);
  const isOwn = (commit: LoggedCommit) => {
    const isNamed = commit.subject !== '' && line.includes(commit.subject.replace(/^On [^:]*: /, ''));
    return makersOf(commit).length === 0 && (isNamed || !isCrowded);
  };
  appendMade(journal, session, found.filter(isOwn), outset.at);
}

/** The same for all commands that still run, before another one judges their work or adds its own. */
export async function noteAllMade(journal: Journal): Promise<void> {
  for (const turn of readTurns(journal.location)) await noteMade(journal, turn);
}

/** Tells who made a commit or a stash entry, in any of these journals. */
export async function makersIn(journals: readonly Journal[]): Promise<(commit: LoggedCommit) => Maker[]> {
  for (const journal of journals) await noteAllMade(journal);
  return readMakers(journals);
}
