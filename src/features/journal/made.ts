// Which session made a commit or a stash entry.
import { isSameAgent } from '../../agents/agentEvents';
import { logCommits, type LoggedCommit, stashEntries } from '../../base/git/history';
import { readTurns, type Turn } from '../../core/callers/store/turns';
import type { Journal } from '../../core/sessions/store/journal';
import { begunIn } from './record';
import { appendMade, type Maker, readMakers } from './store/made';

/** Notes what a command has committed or stashed so far. */
export async function noteMade(journal: Journal, turn: Turn): Promise<void> {
  const command = begunIn(turn);
  if (!command?.makes?.length || command.session === null) return;
  const { session, line, makes, outset } = command;
  const { location } = journal;
  const isFresh = ({ committed }: LoggedCommit) => committed >= Math.floor(outset.at / 1000);
  const isFromHere = ({ subject }: LoggedCommit) =>
    subject.replace(/^(WIP on|On) /, '').startsWith(`${outset.branch ?? '(no branch)'}:`);
  const found = [
    ...(makes.includes('commit') ? await logCommits(location, ['HEAD', `^${outset.head}`]) : []),
    ...(makes.includes('stash') ? (await stashEntries(location)).filter(isFromHere) : []),
  ].filter(isFresh);
  // Where another session commits at the same time, only the message in the line tells.
  const isCrowded = readTurns(location).some(
    (other) => !isSameAgent(other.id, turn.id) && begunIn(other)?.makes?.some((kind) => makes.includes(kind)),
  );
  const makersOf = readMakers([journal]);
  const isOwn = (commit: LoggedCommit) => {
    const isNamed = commit.subject !== '' && line.includes(commit.subject.replace(/^On [^:]*: /, ''));
    return makersOf(commit).length === 0 && (isNamed || !isCrowded);
  };
  appendMade(journal, session, found.filter(isOwn));
}

/** Tells who made a commit or a stash entry, in any of these journals. Commands that still run count too. */
export async function makersIn(journals: readonly Journal[]): Promise<(commit: LoggedCommit) => Maker[]> {
  for (const journal of journals) for (const turn of readTurns(journal.location)) await noteMade(journal, turn);
  return readMakers(journals);
}
