/**
 * Whole hook calls of the built command, each beside a run of `node -e 0`, in a repository with 200 claims and 1,000
 * contracts. Processor time says more than elapsed time on a busy machine. Bash measures both, so this needs bash.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { claimTask } from '../src/actions/claim';
import { openContext } from '../src/actions/session';
import { hookCommand } from '../src/model/install/commands';
import { agentIn } from '../test/support/agents';
import { CLI, contract, PROJECT, repository } from '../test/support/repos';
import { median, report } from './measure';

const CLAIMS = 200;
const CONTRACTS = 1000;
const ROUNDS = 41;

async function main(): Promise<void> {
  execFileSync(process.execPath, ['esbuild.js'], { cwd: PROJECT });
  const contracts = Array.from({ length: CONTRACTS }, (_, i) => [
    `.remit/tasks/task-${i}.yaml`,
    contract({ exclusivePaths: [`src/m${i}/`, `test/m${i}/**/*.test.ts`], inputSnapshot: ['docs/api.md'] }),
  ]);
  const repo = repository({
    ...Object.fromEntries(contracts),
    '.remit/integration.yaml': 'owner: lead\nsharedArtifacts: [docs/progress.md, package-lock.json]\n',
    'docs/api.md': '# API\n',
    'src/m0/index.ts': '',
  });
  repo.remit('install claude');
  const agent = agentIn(repo);
  agent.remit('claim task-0');
  for (let i = 1; i < CLAIMS; i++) await claimTask(await openContext(repo.root, {}), `task-${i}`);

  const edit = (moment: string, file: string) => agent.payload(moment, agent.editCall(file));
  const shell = (moment: string, line: string) => agent.payload(moment, agent.shellCall(line));
  const calls = [
    { name: 'an edit that passes', payload: edit('before', 'src/m0/index.ts'), goal: 1.3 },
    { name: 'the same through git and sh, as installed', payload: edit('before', 'src/m0/index.ts'), installed: true },
    { name: 'recording that edit', payload: edit('after', 'src/m0/index.ts'), goal: 1.3 },
    { name: 'a shell line that passes', payload: shell('before', 'npm test && git status'), goal: 1.3 },
    { name: 'finding its writes, with git', payload: shell('after', 'npm test && git status') },
    { name: 'refusing a claimed file', payload: edit('before', 'src/m150/index.ts'), goal: 2, refused: true },
    { name: 'refusing a planned file', payload: edit('before', 'src/m900/index.ts'), goal: 2, refused: true },
    { name: 'refusing an unowned file', payload: edit('before', 'notes.md'), goal: 2, refused: true },
    { name: 'refusing git stash', payload: shell('before', 'git stash'), goal: 2, refused: true },
  ].map((call) => ({ ...call, runs: [] as Run[], baselines: [] as Run[] }));

  for (let round = 0; round < ROUNDS; round++) {
    for (const { name, payload, refused = false, installed = false, runs, baselines } of calls) {
      baselines.push(run([process.execPath, '-e', '0'], '', repo.root));
      const command = installed ? ['sh', '-c', hookCommand('claude')] : [process.execPath, CLI, 'hook', 'claude'];
      const result = run(command, JSON.stringify(payload), repo.root);
      if (refused ? !result.output.includes('"deny"') : result.output) throw new Error(`${name}: ${result.output}`);
      runs.push(result);
    }
  }
  for (const { name, goal, runs, baselines } of calls) {
    const figure = (key: 'elapsed' | 'processor') => ({
      name: `${name}, ${key}`,
      value: median(runs.map((result) => result[key])),
      baseline: { name: 'node -e 0', value: median(baselines.map((result) => result[key])) },
    });
    report({ ...figure('elapsed'), goal: goal === undefined ? undefined : { timesBaseline: goal } });
    report(figure('processor'));
  }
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

void main();
