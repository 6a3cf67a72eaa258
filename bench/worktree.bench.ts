/** Whole `remit claim` and `remit deliver` commands in a large worktree. The task has no check to run. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { monorepo, range, sourceFile } from './fixtures';
import { median, report } from './measure';
import { peakMemory, timeProcess, timeRemit } from './processes';

const CONTRACTS = 100;
const ROUNDS = 7;
const CLAIM = ['claim', 't0', '--dirty', 'keep'];

async function measure(files: number, changed: number, hasGoals: boolean): Promise<void> {
  const repo = monorepo(CONTRACTS, files / CONTRACTS);
  // Git reads every file that is as new as its index, which would slow the baseline.
  await sleep(1100);
  repo.git('update-index', '--refresh', '--force-write-index');
  for (let n = 0; n < changed; n++) repo.append(sourceFile(0, n * 20), 'Changed.\n');

  const memory = { claim: peakMemory(repo.root, ...CLAIM), deliver: peakMemory(repo.root, 'deliver') };
  assert.equal(repo.remit('deliver --json').json.artifacts.length, changed);
  const rounds = range(ROUNDS, () => {
    timeRemit(repo.root, 'release');
    return {
      node: timeProcess(repo.root, process.execPath, '-e', '0'),
      status: timeProcess(repo.root, 'git', 'status', '-uall'),
      claim: timeRemit(repo.root, ...CLAIM),
      deliver: timeRemit(repo.root, 'deliver'),
    };
  });

  const middle = (key: string) => median(rounds.map((round) => round[key]));
  for (const [command, times] of Object.entries({ claim: 2, deliver: 3 })) {
    const name = `${command}, ${files} files, ${changed} changed`;
    report({
      name: `${name}, less Node's start`,
      value: middle(command) - middle('node'),
      baseline: { name: 'git status -uall', value: middle('status') },
      goal: hasGoals ? { timesBaseline: times } : undefined,
    });
    report({ name: `${name}, memory`, value: memory[command], unit: 'MB' });
  }
  report({ name: "Node's start", value: middle('node') });
}

void measure(10_000, 5, false).then(() => measure(100_000, 50, true));
