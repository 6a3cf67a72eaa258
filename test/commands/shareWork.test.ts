import assert from 'node:assert/strict';
import { agentIn } from '../support/agents';
import { folderAt, tempDir, until } from '../support/repos';
import { claimsIn, fails, gitDaemon, ok, tasks, teamIn } from '../support/teams';

/** The environment of a machine whose clock is ahead by this many minutes. */
function clockAt(minutes) {
  const script = `const Real = Date, shift = ${minutes * 60_000};
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length ? given : [Real.now() + shift])); }
      static now() { return Real.now() + shift; }
    };`;
  return {
    NODE_OPTIONS: `--require ${JSON.stringify(folderAt(tempDir()).write({ 'clock.js': script }).path('clock.js'))}`,
  };
}

describe('work that moves between machines', () => {
  const base = tempDir();
  let daemon, team, ann, bob;
  before(async () => (daemon = await gitDaemon(base)));
  after(() => daemon.stop());
  beforeEach(async () => {
    await daemon.start();
    team = teamIn(base, daemon.url, {
      ...tasks({ a: { owner: 'ann' } }),
      '.remit/integration.yaml': 'owner: bob\n',
      'a/one.txt': 'one\n',
    });
    ann = team.member('ann');
    ann.commit().git('push', '-q');
    bob = team.member('bob');
  });

  it('is delivered on one, and gated and integrated on another', async () => {
    const cat = team.member('cat');
    ann.write({ 'notes.txt': '' }).commit('Not pushed yet');
    ok(ann, 'claim a');
    ok(ann.write({ 'a/one.txt': 'changed\n', 'a/logo.bin': Buffer.from([0, 255, 13, 10]) }), 'deliver');

    const [missing] = bob.remit('gate a --json').json.findings;
    assert.equal(missing.code, 'base_missing');
    assert.match(missing.next, /git pull.*ask the owner to push/);
    ann.git('push', '-q');
    bob.git('pull', '-q');
    assert.equal(ok(bob, 'gate a').decision, 'accept');
    await daemon.stop();
    fails(bob, 'integrate a', 3, 'remote_unreachable');
    assert.equal(bob.read('a/one.txt'), 'one\n');
    await daemon.start();
    ok(bob, 'integrate a');
    assert.equal(bob.git('show', 'main:a/one.txt'), 'changed');
    assert.equal(bob.git('rev-parse', 'main:a/logo.bin'), ann.git('hash-object', 'a/logo.bin'));

    assert.deepEqual(cat.remit('claim a --json').json.reasons, ['task_already_done']);
    const { sharing } = ok(ann, 'sync');
    assert.deepEqual([sharing.clashes, claimsIn(ann)], [[], []]);
  });

  it('is handed off from one to another', () => {
    ok(ann, 'claim a');
    ok(ann.write({ 'a/one.txt': 'half done\n' }), 'handoff --to bob');
    ok(bob, 'handoff accept a');
    assert.equal(bob.read('a/one.txt'), 'half done\n');
    assert.deepEqual(ok(ann, 'sync').sharing.clashes, []);
    for (const clone of [ann, bob]) assert.deepEqual(claimsIn(clone), ['a bob active']);
    assert.deepEqual(
      ok(bob, 'deliver').artifacts.map(({ path }) => path),
      ['a/one.txt'],
    );
  });

  it('keeps its lease through hooks alone, with one push, on clocks ten minutes apart', async () => {
    const agentAt = (minutes) => agentIn(ann, 'claude', { env: clockAt(minutes) });
    const isStaleAt = (minutes) => bob.remit('status --json', { env: clockAt(minutes + 10) }).json.claims[0].stale;
    agentAt(0).remit('claim a');
    ok(bob, 'sync');
    const before = team.pushes();
    agentAt(0).edit('a/one.txt');
    assert.deepEqual([isStaleAt(39), isStaleAt(41)], [false, true]);

    agentAt(25).edit('a/one.txt');
    await until(() => team.events().at(-1).type === 'renewed');
    agentAt(25).edit('a/one.txt');
    ok(bob, 'sync');
    assert.deepEqual([isStaleAt(54), team.pushes()], [false, before + 1]);
  });
});
