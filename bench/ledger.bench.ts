/**
 * Whole `remit claim` commands on a long ledger and on an empty one, in turns. Each past event went through the ledger's
 * own transaction: task after task was claimed, paused, resumed and released. So many syncs would take a disk minutes,
 * so the history is written in /dev/shm where there is one, and copied to the disk to be measured.
 */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { openContext } from '../src/core/context';
import { readLedger } from '../src/core/ledger/store/read';
import { claimTask } from '../src/features/claims/claim';
import { pauseClaim, releaseClaim, resumeClaim } from '../src/features/claims/lifecycle';
import { folderAt, tempDir } from '../test/support/repos';
import { claimLike, monorepo, range } from './fixtures';
import { median, report } from './measure';
import { peakMemory, timeRemit } from './processes';

const CONTRACTS = 20;
const ROUNDS = 15;

async function main(): Promise<void> {
  const scratch = fs.existsSync('/dev/shm') ? fs.mkdtempSync('/dev/shm/remit-bench-') : tempDir();
  process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
  const repo = copyTo(scratch, monorepo(CONTRACTS));
  const context = await openContext(repo.root, {});
  const { claim: first } = await claimTask(context, 't0');
  repo.remit('release');
  const opened = await openContext(repo.root, {});
  const { stateDir } = opened.snapshot.location;

  for (const events of [5000, 50_000]) {
    for (let written = readLedger(stateDir).seq, i = 0; written < events; written += 4) {
      const claim = await claimLike(opened, first, `t${i++ % CONTRACTS}`);
      const holder = { ...opened, caller: { ...opened.caller, claim } };
      for (const step of [pauseClaim, resumeClaim, releaseClaim]) await step(holder);
    }
    assert.ok(readLedger(stateDir).seq >= events);
    measure(`${events} events`, copyTo(tempDir(), repo));
  }
}

function copyTo(folder: string, repo) {
  fs.cpSync(repo.root, folder, { recursive: true });
  return folderAt(folder);
}

function measure(name: string, repo): void {
  const empty = monorepo(CONTRACTS);
  const rounds = range(ROUNDS, () => {
    const times = [repo, empty].map(({ root }) => timeRemit(root, 'claim', 't0'));
    repo.remit('release');
    empty.remove('.git/remit/ledger');
    return times;
  });
  report({
    name: `${name}, a claim`,
    value: median(rounds.map(([long]) => long)),
    baseline: { name: 'on an empty ledger', value: median(rounds.map(([, short]) => short)) },
    goal: { timesBaseline: 1.5 },
  });
  const [value, short] = [repo, empty].map(({ root }) => peakMemory(root, 'claim', 't0'));
  repo.remit('release');
  report({ name: `${name}, a claim's memory`, value, unit: 'MB', baseline: { name: 'on an empty one', value: short } });
  report({ name: `${name}, remit log`, value: median(range(3, () => timeRemit(repo.root, 'log'))) });
  report({ name: `${name}, on disk`, value: megabytesIn(repo.path('.git/remit')), unit: 'MB', goal: { atMost: 50 } });
}

/** Counts the blocks that the files take, where the system tells. */
function megabytesIn(folder: string): number {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const stats = names.map((name) => fs.statSync(path.join(folder, name)));
  return stats.reduce((sum, { size, blocks }) => sum + Math.max(size, blocks * 512), 0) / 1e6;
}

void main();
