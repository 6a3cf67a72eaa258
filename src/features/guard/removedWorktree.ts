// A worktree's journal goes with it, so what is uncommitted there is kept in git.
import path from 'node:path';
import { keepUncommitted } from '../../base/git/removed';
import { oneLine, shellWord } from '../../base/text/text';
import { tellSession } from '../../core/sessions/store/sessions';
import { MOST_LOOKED_AT } from '../journal/store/look';
import { JOURNAL_LIMITS } from '../journal/store/prune';
import type { HookCall } from './hookCall';
import { boundsIn } from './reach';
import { isSweep, type Threat } from './rules/threat';

/** For a call that is about to run. The agent hears of it in the worktree that it stands in. */
export async function keepRemovedWorktrees(calls: readonly HookCall[], threats: readonly Threat[]): Promise<void> {
  const removals = threats.filter(isSweep).filter(({ folder, effect }) => folder === undefined && effect === 'discard');
  const removed = calls.filter(
    ({ location }) => location.kind === 'linked' && removals.some((sweep) => boundsIn(location, sweep).includes('')),
  );
  const listener = removed.length > 0 ? calls.find((agent) => !removed.includes(agent))?.writer : undefined;
  for (const agent of removed) {
    const { root } = agent.location;
    try {
      const status = await agent.status();
      const commit =
        status.dirty.length > MOST_LOOKED_AT
          ? undefined
          : await keepUncommitted(agent.location, status, JOURNAL_LIMITS.ms);
      if (commit === undefined || !listener) continue;
      const text = `A copy of what was uncommitted in ${root} is kept. To bring it back, run: git worktree add --detach ${shellWord(root.replaceAll(path.sep, '/'))} ${commit.slice(0, 10)}`;
      tellSession(listener.journal, listener.session.id, oneLine(text));
    } catch (error) {
      agent.warn(error);
    }
  }
}
