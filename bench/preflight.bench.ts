/** The preflight action. A cold figure is the first call of a new process; a warm one is the median of its 11th to 20th. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { contract } from '../test/support/repos';
import { claimFirst, monorepo, range } from './fixtures';
import { median, report } from './measure';
import { bundle } from './processes';

const CASES = [
  { task: 'apart', name: 'in folders of its own', exclusivePaths: ['packages/new/', 'test/new/**/*.test.ts'] },
  { task: 'one', name: 'overlapping one', exclusivePaths: ['packages/p7/d0/'], overlaps: () => 1 },
  { task: 'between', name: "in every claim's folder, overlapping none", exclusivePaths: ['test/**/*.snap'] },
  { task: 'across', name: 'overlapping all', exclusivePaths: ['**/*.md'], overlaps: (claims: number) => claims },
];

async function measure(claims: number, program: string): Promise<void> {
  const files = CASES.map(({ task, exclusivePaths }) => [`.remit/tasks/${task}.json`, contract({ exclusivePaths })]);
  const repo = monorepo(claims, 1, Object.fromEntries(files));
  await claimFirst(repo, claims);
  repo.remit('who docs/api.md');
  for (const { task, name, overlaps } of CASES) {
    const runs = range(3, () => JSON.parse(execFileSync(process.execPath, [program, repo.root, task]).toString()));
    assert.equal(runs[0].status, overlaps ? 'blocked' : 'ready');
    assert.equal(runs[0].overlaps, overlaps?.(claims) ?? 0);
    const warm = median(runs.flatMap(({ times }) => times.slice(10)));
    report({ name: `${claims} claims, ${name}, warm`, value: warm, goal: { atMost: 20 } });
    report({ name: `${claims} claims, ${name}, cold`, value: median(runs.map(({ times }) => times[0])) });
  }
}

const program = bundle('preflight');
void measure(100, program).then(() => measure(1000, program));
