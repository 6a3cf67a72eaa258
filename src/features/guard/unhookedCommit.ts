// Some agents turn git's hooks off in their shell. What the commit hook would refuse there is refused here.
import { stagedPaths } from '../../base/git/staged';
import { oneLine, shellWord, some } from '../../base/text/text';
import { judgeWritten } from '../../core/ownership/rules/verdict';
import { describeJudgement, nextStep } from '../../core/ownership/rules/verdictText';
import { hasCommitHook } from '../setup/gitHooks';
import { stopsCommit } from './checkStaged';
import type { HookCall } from './hookCall';
import { filesInReach, runsIn } from './reach';
import { isSweep, type Threat } from './rules/threat';

export async function refuseUnhookedCommit(agent: HookCall, threats: readonly Threat[]): Promise<string | undefined> {
  const { location, event } = agent;
  const sweeps = event.profile.skipsGitHooks ? threats.filter(isSweep).filter((sweep) => runsIn(location, sweep)) : [];
  if (!sweeps.some(({ effect }) => effect === 'commit')) return undefined;
  const { snapshot, caller } = await agent.context();
  if (caller.task === undefined || !(await hasCommitHook(location))) return undefined;

  const [status, staged] = await Promise.all([agent.status(), stagedPaths(location, undefined)]);
  const index = new Set(staged);
  const committed = new Set<string>();
  for (const sweep of sweeps) {
    const files = sweep.effect === 'commit' && sweep.takes === 'staged' ? index : filesInReach(location, sweep, status);
    for (const file of files) {
      if (sweep.effect === 'unstage') index.delete(file);
      if (sweep.effect === 'stage') index.add(file);
      if (sweep.effect === 'commit') committed.add(file);
    }
  }
  const refused = [...committed]
    .map((file) => judgeWritten(file.normalize('NFC'), caller, snapshot))
    .filter(stopsCommit);
  const [first] = refused;
  if (!first) return undefined;
  const others = refused.length > 1 ? ` It also refuses ${some(refused.slice(1).map(({ path }) => path))}.` : '';
  return [
    `Remit refused this commit, and none of the call ran: ${describeJudgement(first, caller)}${others}`,
    nextStep(first, caller),
    agent.spelled(
      `Leave such files out of the commit. To unstage them, run: git reset --quiet -- ${refused
        .slice(0, 12)
        .map(({ path }) => shellWord(path))
        .join(' ')}`,
    ),
  ]
    .map(oneLine)
    .join('\n');
}
