// Whose commits and stash entries a command would take.
import { logCommits, type LoggedCommit, stashEntries } from '../../base/git/history';
import { locate } from '../../base/git/location';
import { worktreesOf } from '../../base/git/worktrees';
import type { Session } from '../../core/sessions/rules/session';
import type { Standing } from '../../core/sessions/rules/standing';
import { readable, sessionsIn } from '../journal/choose';
import { makersIn } from '../journal/made';
import type { HookCall } from './hookCall';
import type { Rewind, Unstash } from './rules/threat';

export interface HistoryStake {
  holders: Session[];
  /** What would go, in words. */
  taken: string[];
  /** Of the agent's own commits among them, or the number of its own stash entry. */
  own: string[];
}

/** Undefined where none of them is another live session's. */
export async function historyAtStake(agent: HookCall, threat: Rewind | Unstash): Promise<HistoryStake | undefined> {
  const { location } = agent;
  const { snapshot } = await agent.context();
  const trees = [...worktreesOf(location)].flatMap(
    ({ root, present }) => (present && readable(() => sessionsIn(snapshot, locate(root)))) || [],
  );
  const standing = new Map(trees.map((all) => [all.journal, agent.standingsIn(all.sessions, snapshot)]));
  if (!trees.some(({ journal, sessions }) => sessions.some(({ id }) => standing.get(journal)?.(id) === 'guarded')))
    return undefined;

  const makersOf = await makersIn(trees.map(({ journal }) => journal));
  const commits = await (threat.effect === 'rewind' ? logCommits(location, threat.revisions) : stashEntries(location));
  const madeBy = (commit: LoggedCommit, wanted: Standing) =>
    makersOf(commit).filter(({ journal, session }) => standing.get(journal)?.(session) === wanted);
  const isOwn = (commit: LoggedCommit) => madeBy(commit, 'own').length > 0;
  const isReached = (index: number) => threat.effect === 'rewind' || (threat.entry ?? index) === index;
  const foreign = commits.filter(
    (commit, index) => isReached(index) && !isOwn(commit) && madeBy(commit, 'guarded').length > 0,
  );
  if (foreign.length === 0) return undefined;

  const makers = foreign.flatMap((commit) => madeBy(commit, 'guarded'));
  const labelOf = (commit: LoggedCommit) =>
    threat.effect === 'rewind' ? commit.id.slice(0, 10) : String(commits.indexOf(commit));
  return {
    holders: trees.flatMap(({ journal, sessions }) =>
      sessions.filter(({ id }) => makers.some((maker) => maker.journal === journal && maker.session === id)),
    ),
    taken: foreign.map(
      (commit) =>
        `${threat.effect === 'rewind' ? labelOf(commit) : `stash@{${labelOf(commit)}}`} (${commit.subject.slice(0, 60)})`,
    ),
    own: commits.filter(isOwn).map(labelOf),
  };
}
