/**
 * Whole hook calls of the built command, each beside a run of `node -e 0`, with five contracts to a claim.
 * Processor time says more than elapsed time on a busy machine. Bash measures both, so this needs bash.
 */
import { spawnSync } from 'node:child_process';
import { hookCommand } from '../src/agents/commands';
import { profileOf } from '../src/agents/list';
import { agentIn } from '../test/support/agents';
import { CLI } from '../test/support/repos';
import { claimFirst, monorepo, sourceFile } from './fixtures';
import { report } from './measure';

const ROUNDS = 24;

/** `goal` is in multiples of Node's start. The installed entry and the search for a command's writes have none. */
async function measure(claims: number, contracts: number, goal?: number): Promise<void> {
  const repo = monorepo(contracts);
  await claimFirst(repo, claims);
  repo.remit('install claude');
  const agent = agentIn(repo);
  agent.remit('resume --task t0');
  const [own, claimed, planned] = [0, claims - 1, contracts - 1].map((index) => sourceFile(index, 0));

  const edit = (moment: string, file: string) => agent.payload(moment, agent.editCall(file));
  const shell = (moment: string, line: string) => agent.payload(moment, agent.shellCall(line));
  const calls = [
    { name: 'an edit that passes', payload: edit('before', own), goal },
    { name: 'the same through git and sh, as installed', payload: edit('before', own), installed: true },
    { name: 'recording that edit', payload: edit('after', own), goal },
    { name: 'a shell line that passes', payload: shell('before', 'npm test && git status'), goal },
    { name: 'finding its writes, with git', payload: shell('after', 'npm test && git status') },
    { name: 'refusing a claimed file', payload: edit('before', claimed), goal, refused: true },
    { name: 'refusing a planned file', payload: edit('before', planned), goal, refused: true },
    { name: 'refusing an unowned file', payload: edit('before', 'notes.md'), goal, refused: true },
    { name: 'refusing git stash', payload: shell('before', 'git stash'), goal, refused: true },
  ].map((call) => ({ ...call, runs: [] as Run[], baselines: [] as Run[] }));

  for (let round = 0; round < ROUNDS; round++) {
    for (const { name, payload, refused = false, installed = false, runs, baselines } of calls) {
      baselines.push(run([process.execPath, '-e', '0'], '', repo.root));
      const command = installed
        ? ['sh', '-c', hookCommand(profileOf('claude'))]
        : [process.execPath, CLI, 'hook', 'claude'];
      if (payload.hook_event_name === 'PostToolUse') repo.append(own, `${round}\n`);
      const result = run(command, JSON.stringify(payload), repo.root);
      if (refused ? !result.output.includes('"deny"') : result.output) throw new Error(`${name}: ${result.output}`);
      runs.push(result);
    }
  }
  for (const { name, goal, runs, baselines } of calls) {
    const figure = (key: 'elapsed' | 'processor') => ({
      name: `${claims} claims, ${name}, ${key}`,
      value: middleMean(runs.map((result) => result[key])),
      baseline: { name: 'node -e 0', value: middleMean(baselines.map((result) => result[key])) },
    });
    report({ ...figure('elapsed'), goal: goal === undefined ? undefined : { timesBaseline: goal } });
    report(figure('processor'));
  }
}

/** The mean of the middle half. Bash counts whole milliseconds, which is too coarse for a median. */
function middleMean(values: number[]): number {
  const middle = values.toSorted((a, b) => a - b).slice(values.length / 4, -values.length / 4);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}

type Run = ReturnType<typeof run>;

function run(command: string[], input: string, cwd: string) {
  const timed = ['-c', 'TIMEFORMAT="%3R %3U %3S"; time "$@" 2>&1', 'bash', ...command];
  const { stdout, stderr } = spawnSync('bash', timed, {
    input,
    cwd,
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
  });
  const [elapsed, user, system] = stderr.split(' ').map((seconds) => Number(seconds) * 1000);
  return { elapsed, processor: user + system, output: stdout };
}

void measure(20, 100, 1.5).then(() => measure(200, 1000));
