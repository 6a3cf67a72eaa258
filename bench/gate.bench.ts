/** Whole `remit integrate` commands, one after another, with a `setup` and a global check. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tempDir } from '../test/support/repos';
import { monorepo, range, sourceFile } from './fixtures';
import { median, report } from './measure';

const CONTRACTS = 20;
const LANDINGS = 6;
const INSTALLED = 5000;

const RULES = JSON.stringify({
  owner: 'lead',
  sharedArtifacts: [{ path: 'package-lock.json', regenerate: 'exit 1' }],
  setup: 'node setup.js',
  checks: { build: 'node build.js' },
  globalChecks: ['build'],
});
const SETUP = `const fs = require('fs');
for (let n = 0; n < ${INSTALLED}; n++) {
  fs.mkdirSync('node_modules/m' + (n % 500), { recursive: true });
  fs.writeFileSync('node_modules/m' + (n % 500) + '/' + n, '');
}`;

async function measure(files: number, atMost: number): Promise<void> {
  const repo = monorepo(CONTRACTS, files / CONTRACTS, {
    '.remit/integration.yaml': RULES,
    '.gitignore': 'node_modules/\ndist/\n',
    'package-lock.json': '{}\n',
    'setup.js': SETUP,
    'build.js': "require('fs').cpSync('packages/p0/d0', 'dist', { recursive: true });",
  });
  // Git reads every file that is as new as its index.
  await sleep(1100);
  repo.git('update-index', '--refresh', '--force-write-index');

  const [first, ...later] = range(LANDINGS, (index) => {
    const task = `t${index}`;
    repo.remit(['claim', task]);
    for (let n = 0; n < 5; n++) repo.append(sourceFile(index, n * 20), 'Changed.\n');
    repo.remit(['deliver', '--task', task]);
    repo.remit(['sign', task]);
    const trace = path.join(tempDir(), 'trace');
    const start = performance.now();
    const { code, stdout, stderr } = repo.remit(['integrate', task, '--json'], { env: { GIT_TRACE: trace } });
    const time = performance.now() - start;
    assert.equal(code, 0, stdout + stderr);
    return {
      time: time - JSON.parse(stdout).results[0].globalChecks[0].durationMs,
      processes: fs.readFileSync(trace, 'utf8').split('trace: built-in: git').length - 1,
    };
  });

  const name = `${files} files, less the check`;
  report({ name: `first landing, ${name}`, value: first.time });
  report({ name: `second landing, ${name}`, value: later[0].time, goal: { atMost } });
  report({ name: `later landings, ${name}`, value: median(later.map(({ time }) => time)), goal: { atMost } });
  report({ name: 'git processes of one', value: later[0].processes, unit: 'processes' });
}

void measure(2000, 1000).then(() => measure(20_000, 3000));
