import * as vscode from 'vscode';
import { count, some } from '../../../base/text/text';
import { workingClaim } from '../../../core/callers/rules/caller';
import type { Judgement } from '../../../core/ownership/rules/verdict';
import { describeJudgement, verdictWords } from '../../../core/ownership/rules/verdictText';
import type { Gesture } from '../../../hosts/editor/gestures';
import { type Buttons, warn } from '../../../hosts/editor/messages';
import { Repository } from '../../../hosts/editor/repository';
import { LiveSessions } from '../../journal/editor/live';
import { titled } from '../../journal/editor/subject';
import { allowLines } from './allowances';
import { Remedies, type Write } from './remedies';

const DONE: Record<Gesture, string> = {
  save: 'Saved',
  autoSave: 'Saved',
  create: 'Created',
  rename: 'Renamed',
  delete: 'Deleted',
};

/** One message for writes that came together. It has the best way forward, the way back, and Allow: no more would fit. */
export function showWarning(repository: Repository, writes: readonly Write[], remedies: Remedies): void {
  const judgements = writes.map(({ judgement }) => judgement);
  const [first] = judgements;
  if (!first) return;
  const { caller, snapshot } = repository;
  const claim = workingClaim(caller, snapshot);
  const all = (test: (judgement: Judgement) => unknown) => judgements.every(test);
  const { holder, suspension } = first;
  const oneHolder = holder.task !== null && all((other) => other.holder.task === holder.task);
  const canJoin =
    oneHolder && !caller.claim && holder.kind === 'claimed' && holder.claim.worktree === snapshot.worktree;
  const run = (command: string, task?: string) => () => vscode.commands.executeCommand(command, { repository, task });

  const ways: Buttons = {
    'Resume Task': suspension && 'resting' in suspension && run('remit.resumeSession'),
    'Leave Task': suspension && 'supersededBy' in suspension && run('remit.leaveSession'),
    Join: canJoin && !suspension && run('remit.resumeSession', holder.task),
    'Show Claim': first.verdict === 'foreign' && oneHolder && run('remit.showClaim', holder.task),
    'Add to My Task': claim && all(({ verdict }) => verdict === 'outside') && (() => remedies.addToContract(writes)),
    'Turn into Proposal':
      claim &&
      all(({ verdict, staysOnBranch }) => verdict === 'shared' && !staysOnBranch) &&
      (() => remedies.propose(writes)),
  };
  warn(messageOf(repository, writes), {
    ...Object.fromEntries(
      Object.entries(ways)
        .filter(([, action]) => action)
        .slice(0, 1),
    ),
    'Undo My Change': writes.every(({ saved }) => saved) && (() => remedies.undo(writes)),
    Allow: !suspension && (() => remedies.allow(writes)),
  });
}

function messageOf({ caller }: Repository, writes: readonly Write[]): string {
  const [first] = writes;
  if (first && (writes.length === 1 || first.judgement.suspension)) {
    const others = writes.length > 1 ? ` The same goes for ${count(writes.length - 1, 'more file')}.` : '';
    const sentence = describeJudgement(first.judgement, caller);
    return `${DONE[first.gesture]}, but ${sentence.replace(/^This /, 'this ')}${others}`;
  }
  const files = writes.map(
    ({ path, judgement: { verdict, holder } }) =>
      `${path} (${verdictWords(verdict, holder.owner ?? holder.task).label})`,
  );
  return `${DONE[first?.gesture ?? 'save']}, but ${writes.length} files are not yours to write: ${some(files, 4)}.`;
}

/** For writes that changed or removed lines of agents that are still at work. */
export function showLineWarning(
  repository: Repository,
  writes: readonly Write[],
  remedies: Remedies,
  live: LiveSessions,
): void {
  const agents = [...new Set(writes.flatMap(({ saved }) => saved?.agents ?? []))];
  const paths = writes.map(({ path }) => path);
  const removes = writes.some(({ saved }) => saved?.losses.some(({ session }) => agents.includes(session ?? '')));
  const whose = namesOf(live, repository, agents);
  warn(
    `${DONE[writes[0]?.gesture ?? 'save']}, but that ${removes ? 'removed' : 'changed'} lines of ${whose} in ${some(paths)}.`,
    {
      'Restore Theirs': removes && (() => remedies.restoreOthers(writes)),
      Review:
        !removes &&
        (() => vscode.commands.executeCommand('remit.reviewSession', { repository, session: agents[0], paths })),
      'Undo My Change': () => remedies.undo(writes),
      Allow: () => allowLines(repository, writes),
    },
  );
}

/** One agent gets its title too. */
export function namesOf(live: LiveSessions, repository: Repository, agents: readonly string[]): string {
  const only = agents.length === 1 ? live.of(repository)?.sessions.find(({ id }) => id === agents[0]) : undefined;
  return only ? titled(only) : some(agents, 5);
}
