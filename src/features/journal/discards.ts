// Agents' lines that went outside any agent's call, as by Discard Changes or git in the person's terminal.
import { stashedPaths, stashEntries } from '../../base/git/history';
import { operationIn } from '../../base/git/operations';
import { oneLine, some } from '../../base/text/text';
import { readTurns } from '../../core/callers/store/turns';
import { isAgent } from '../../core/sessions/rules/session';
import type { Journal } from '../../core/sessions/store/journal';
import { tellSession } from '../../core/sessions/store/sessions';
import { bySession, type FileLoss, mayPutBack, noteLosses } from './aftermath';
import { begunIn } from './record';
import { callsAt, callsOf } from './rules/calls';
import { lossesOf } from './rules/changes';
import { versionsIn } from './rules/entries';
import { withoutRewritten } from './rules/takings';
import { writersOfWeave } from './rules/weave';
import { statFile } from './store/disk';
import { readFileLog, readSeen } from './store/logs';
import { look } from './store/look';
import { readMoves, readWork } from './work';

/** A window sees a change to a file this late at most. */
export const SEEN_WITHIN_MS = 15_000;

/** Notes such losses, and tells their sessions. `since` has, by path, the last version in which the lines stood. */
export async function noteDiscards(journal: Journal, since: ReadonlyMap<string, number>): Promise<void> {
  const paths = [...since.keys()].filter((path) => readSeen(journal, path));
  // Only a status from after a file went has its new name.
  if (paths.some((path) => !statFile(journal.location, path))) await readMoves(journal);
  // One look at both names would take a discarded move for a move back.
  for (const path of paths) look(journal, [path]);
  // In this order a command is either still running or in the log. What it took, its own hook reports.
  const running = readTurns(journal.location).flatMap((turn) => begunIn(turn) ?? []);
  const unexplained = new Map(
    [...since].flatMap(([path, at]) => {
      const entries = readFileLog(journal, path);
      const calls = callsOf(entries);
      const times = versionsIn(entries).flatMap((version) =>
        version.at > at && callsAt(calls, version).length === 0 ? version.at : [],
      );
      return times.length > 0 && !running.some((command) => mayPutBack(command, path)) ? [[path, times]] : [];
    }),
  );
  if (unexplained.size === 0 || (await operationIn(journal.location))) return;

  const { files } = await readWork(journal, [...unexplained.keys()]);
  const losses = files.flatMap(({ path, weave }) => {
    const mayBeOwnScript = (id: string | null) =>
      writersOfWeave(weave).length > 0 && running.some(({ session }) => session === id);
    return lossesOf(withoutRewritten(weave))
      .filter(({ session, at }) => isAgent(session) && unexplained.get(path)?.includes(at) && !mayBeOwnScript(session))
      .map((loss) => ({ ...loss, path }));
  });
  const [stash] = losses.length > 0 ? await stashEntries(journal.location) : [];
  const isStashed = ({ at }: FileLoss) => stash !== undefined && Math.abs(at - stash.committed * 1000) < SEEN_WITHIN_MS;
  const stashed = stash && losses.some(isStashed) ? await stashedPaths(journal.location, stash.id) : [];
  for (const [id, paths] of bySession(losses.filter(({ path }) => stashed.includes(path))))
    if (id !== null)
      tellSession(
        journal,
        id,
        oneLine(`The person has stashed this session's lines in ${some(paths)}. Ask before you write them again.`),
      );
  noteDiscarded(
    journal,
    losses.filter(({ path }) => !stashed.includes(path)),
  );
}

/** The agent is not told the way back, since the person may have meant it. */
export const noteDiscarded = (journal: Journal, losses: readonly FileLoss[]): void =>
  noteLosses(journal, losses, (_, paths) =>
    oneLine(
      `This session's lines left ${some(paths)} outside any agent's call. The person may have discarded them, so ask before you write them again.`,
    ),
  );
