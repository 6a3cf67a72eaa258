/** The journal through whole commands: hooks beside a long history, and `status` and `commit` in a large worktree. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { locate } from '../src/base/git/location';
import { ensureJournal } from '../src/core/sessions/store/journal';
import { beginEdit, endEdit } from '../src/features/journal/record';
import { agentIn } from '../test/support/agents';
import { CLI, repository, tempDir } from '../test/support/repos';
import { conversation } from '../test/support/sessions';
import { commitTo, range, sourceFile } from './fixtures';
import { median, report } from './measure';
import { peakMemory, timeProcess, timeRemit } from './processes';

const SOURCE = range(200, (n) => `const value${n} = compute(${n});\n`).join('');

/** A repository with no contract, whose journal holds so many edits of a hundred files. */
function withHistory(edits: number) {
  const files = range(100, (n) => `f${n}.js`);
  const repo = repository(Object.fromEntries(files.map((file) => [file, SOURCE])));
  const journal = ensureJournal(locate(repo.root));
  for (let n = 0; n < edits; n++) {
    const [file, call] = [files[n % files.length], { how: 'edit', session: 'claude-1', id: String(n) } as const];
    beginEdit(journal, [file], call);
    repo.write({ [file]: `${SOURCE}// ${n}\n` });
    endEdit(journal, [file], call);
  }
  return repo;
}

function timeHook(repo, payload: object, env = {}): number {
  const start = performance.now();
  const options = { cwd: repo.root, input: JSON.stringify(payload), env: { ...process.env, ...env } };
  const { stdout, stderr } = spawnSync(process.execPath, [CLI, 'hook', 'claude'], options);
  const time = performance.now() - start;
  assert.equal(`${stdout}${stderr}`, '');
  return time;
}

function hooks(): void {
  const repos = [5000, 50_000].map(withHistory);
  const rounds = range(41, (round) => {
    const node = timeProcess(repos[0].root, process.execPath, '-e', '0');
    const edit = (repo, file: string) => {
      const agent = agentIn(repo);
      const before = timeHook(repo, agent.payload('before', agent.editCall(file)));
      fs.appendFileSync(repo.path(file), `// ${round}\n`);
      return { before, after: timeHook(repo, agent.payload('after', agent.editCall(file))) };
    };
    return {
      node,
      short: edit(repos[0], 'f0.js'),
      long: edit(repos[1], 'f0.js'),
      first: edit(repos[0], `new${round}.js`),
    };
  });
  const baseline = { name: 'node -e 0', value: median(rounds.map(({ node }) => node)) };
  for (const moment of ['before', 'after']) {
    const [short, long] = ['short', 'long'].map((key) => median(rounds.map((round) => round[key][moment])));
    report({
      name: `${moment} an edit, 5,000 edits in the journal`,
      value: short,
      baseline,
      goal: { timesBaseline: 1.5 },
    });
    report({
      name: 'the same with 50,000',
      value: long,
      baseline: { name: '5,000', value: short },
      goal: { timesBaseline: 1.1 },
    });
  }
  const first = median(rounds.map((round) => round.first.before));
  report({ name: 'before the first edit of a clean file', value: first, baseline, goal: { timesBaseline: 1.5 } });

  for (const [line, most] of [
    ['git log | head', 0],
    ['npm test', 1],
  ] as const) {
    const agent = agentIn(repos[0]);
    const counts = ['before', 'after'].map((moment) => {
      const trace = path.join(tempDir(), 'trace');
      fs.writeFileSync(trace, '');
      timeHook(repos[0], agent.payload(moment, agent.shellCall(line)), { GIT_TRACE: trace });
      return fs.readFileSync(trace, 'utf8').match(/built-in: git /g)?.length ?? 0;
    });
    report({
      name: `git processes in a hook of "${line}"`,
      value: Math.max(...counts),
      unit: '',
      goal: { atMost: most },
    });
  }
}

async function commands(files: number): Promise<void> {
  const repo = repository();
  commitTo(
    repo,
    'large',
    range(files, (n) => [sourceFile(Math.floor(n / 1000), n % 1000), `${n}\n`]),
  );
  repo.git('switch', '-q', 'large');
  // Git reads every file that is as new as its index, which would slow the baseline.
  await sleep(1100);
  repo.git('update-index', '--refresh', '--force-write-index');
  const agents = range(5, (n) => conversation(repo, `conversation-${n}`));
  const own = (index: number) => range(10, (n) => sourceFile(index, n * 20));
  const work = async (index: number) => {
    for (const file of own(index)) await agents[index].write(file, `${repo.read(file)}Changed.\n`);
  };
  for (const index of agents.keys()) await work(index);

  const commit = ['commit', '--session', 'claude-1', '-m', 'Mine'];
  const memory = { status: peakMemory(repo.root, 'status'), commit: peakMemory(repo.root, ...commit) };
  const rounds = [];
  for (let round = 0; round < 7; round++) {
    const git = (...args: string[]) => timeProcess(repo.root, 'git', ...args);
    await work(0);
    const reading = {
      gitStatus: git('status', '-uall') + git('diff', '--numstat', 'HEAD'),
      status: timeRemit(repo.root, 'status'),
    };
    const gitLook = git('status', '-uall');
    const gitWrite = git('add', ...own(0)) + git('commit', '-m', 'Mine');
    await work(0);
    rounds.push({ ...reading, gitWrite, gitCommit: gitLook + gitWrite, commit: timeRemit(repo.root, ...commit) });
  }
  const middle = (key: string) => median(rounds.map((round) => round[key]));
  const baselines = {
    status: ['git status and diff --numstat', 'gitStatus'],
    commit: ['git status, add and commit', 'gitCommit'],
  };
  for (const [command, [name, key]] of Object.entries(baselines)) {
    const baseline = { name, value: middle(key) };
    report({
      name: `${command}, ${files} files, 50 changed`,
      value: middle(command),
      baseline,
      goal: { timesBaseline: 2 },
    });
    report({ name: `${command}, memory`, value: memory[command], unit: 'MB', goal: { atMost: 150 } });
  }
  report({
    name: 'commit',
    value: middle('commit'),
    baseline: { name: 'add and commit alone', value: middle('gitWrite') },
  });
}

hooks();
void commands(100_000);
