// Claims through `git daemon` on loopback. Each is a whole `remit claim`: a new process, a fetch, preflight and a push.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { batchText, LEDGER_REF } from '../src/core/remote/rules/batch';
import { tempDir } from '../test/support/repos';
import { gitDaemon, tasks, teamIn } from '../test/support/teams';
import { median, report } from './measure';

const CLAIMS = 24;
const HISTORY = 10_000;
const ROUND_TRIP_MS = 50;

const names = Array.from({ length: CLAIMS }, (_, n) => `task${n}`);
const files = tasks(Object.fromEntries(names.map((name) => [name, {}])));

/** Gives how long the command took, in milliseconds. */
async function time(clone, args: string): Promise<number> {
  const start = performance.now();
  const { code, stdout, stderr } = await clone.start(args).done;
  if (code !== 0) throw new Error(`remit ${args}: ${stdout}${stderr}`);
  return performance.now() - start;
}

async function member(team, url = team.url) {
  const clone = team.clone('someone');
  clone.git('remote', 'set-url', 'origin', url);
  return { clone, joining: await time(clone, 'share origin') };
}

/** Every clone claims one task after another with no pause, so that most pushes lose. */
async function race(label: string, team, size: number, url?: string): Promise<void> {
  const clones = [];
  for (let n = 0; n < size; n++) clones.push((await member(team, url)).clone);
  const open = [...names];
  const waits: number[] = [];
  const start = performance.now();
  await Promise.all(
    clones.map(async (clone) => {
      for (let task = open.pop(); task; task = open.pop()) waits.push(await time(clone, `claim ${task}`));
    }),
  );
  const name = `${label}, ${size} at once`;
  report({ name, value: CLAIMS / ((performance.now() - start) / 1000), unit: 'claims a second' });
  report({ name: `${name}, median wait`, value: median(waits) });
  report({ name: `${name}, longest wait`, value: Math.max(...waits) });
}

/** Two clones take turns, so that each claim also fetches one. The teams alternate, so that load hits both alike. */
async function history(newTeam): Promise<void> {
  const [short, long] = [newTeam(), newTeam()];
  const envelope = { version: 1, at: new Date().toISOString(), by: 'someone', clone: crypto.randomUUID() } as const;
  const commits = Array.from({ length: HISTORY }, (_, n) => {
    const id = crypto.randomUUID();
    const text = batchText([{ ...envelope, id, type: 'numbered', counter: 'ADR', n, value: `ADR-${n}` }], id);
    const head = `commit ${LEDGER_REF}\ncommitter Remit <remit@localhost> ${1_700_000_000 + n} +0000\ndata 0\n`;
    return `${head}M 100644 inline events.json\ndata ${text.length}\n${text}\n`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: long.bare.root, input: commits.join('') });

  const members = [await member(short), await member(long), await member(short), await member(long)];
  const waits: [number[], number[]] = [[], []];
  for (const [n, task] of names.entries()) {
    for (const side of [0, 1]) waits[side].push(await time(members[(n % 2) * 2 + side].clone, `claim ${task}`));
  }
  report({
    name: `a claim after ${HISTORY} pushes`,
    value: median(waits[1]),
    baseline: { name: 'on a new ledger', value: median(waits[0]) },
    goal: { timesBaseline: 1.25 },
  });
  report({ name: `joining after ${HISTORY} pushes`, value: members[1].joining });
}

/** Passes bytes on to a port of this machine, half a round trip late in each direction. */
async function slowLine(port: number): Promise<net.Server> {
  const later = (act: () => void) => setTimeout(act, ROUND_TRIP_MS / 2);
  const server = net.createServer({ allowHalfOpen: true }, (near) => {
    const far = net.connect({ port, host: '127.0.0.1', allowHalfOpen: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('data', (data) => later(() => to.write(data)));
      from.on('end', () => later(() => to.end()));
      from.on('error', () => to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.unref();
}

async function main(): Promise<void> {
  const base = tempDir();
  const daemon = await gitDaemon(base);
  const newTeam = () => teamIn(base, daemon.url, files);
  try {
    for (const size of [1, 8]) await race('loopback', newTeam(), size);
    const { port } = new URL(daemon.url);
    const slow = (await slowLine(Number(port))).address() as net.AddressInfo;
    for (const size of [1, 8]) {
      const team = newTeam();
      await race(`${ROUND_TRIP_MS} ms round trip`, team, size, team.url.replace(`:${port}/`, `:${slow.port}/`));
    }
    await history(newTeam);
  } finally {
    await daemon.stop();
  }
}

void main();
