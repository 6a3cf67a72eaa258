import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tempDir, until } from '../support/repos';
import { claimsIn, fails, gitDaemon, gitHttp, ok, tasks, teamIn } from '../support/teams';

const REF = 'refs/remit/ledger';

describe('a shared ledger whose remote fails', () => {
  const base = tempDir();
  let daemon;
  const newTeam = () => teamIn(base, daemon.url, tasks({ a: {}, b: {}, c: {} }));
  const hook = ({ bare }, name, script) =>
    fs.writeFileSync(bare.path(`hooks/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const held = (clone) => claimsIn(clone).map((line) => line.split(' ')[0]);
  before(async () => (daemon = await gitDaemon(base)));
  beforeEach(() => daemon.start());
  after(() => daemon.stop());

  it('names a remote that refuses the ref, and goes on once it accepts', () => {
    const team = newTeam();
    const refuse = () => hook(team, 'pre-receive', 'echo "only branches here"; exit 1');
    const accept = () => team.bare.remove('hooks/pre-receive');
    const ann = team.clone('ann');
    refuse();
    assert.match(fails(ann, 'share origin', 3, 'remote_refused'), /refused refs\/remit\/ledger.*only branches here/);
    assert.equal(ok(ann, 'share').sharing, null);
    accept();
    ok(ann, 'share origin');
    refuse();
    fails(ann, 'claim a', 3, 'remote_refused');
    assert.deepEqual(held(ann), []);
    accept();
    ok(ann, 'claim a');
  });

  it('does not recreate a deleted ledger in silence, and puts it back when asked', () => {
    const team = newTeam();
    const [ann, bob] = [team.member('ann'), team.member('bob')];
    ok(ann, 'claim a');
    ok(bob, 'claim b');
    team.bare.git('update-ref', '-d', REF);
    assert.match(fails(ann, 'claim c', 3, 'remote_ledger_deleted'), /"remit share origin" puts it back/);
    assert.equal(team.bare.git('for-each-ref', REF), '');
    assert.equal(ok(ann, 'share origin').outcome, 'restored');
    fails(bob, 'sync', 3, 'remote_ledger_rewritten');
    assert.equal(ok(bob, 'share origin').outcome, 'restored');
    ok(ann, 'sync');
    assert.deepEqual(held(ann), ['a', 'b']);
  });

  it('joins a rewritten ledger again with its own claims', () => {
    const team = newTeam();
    const ann = team.member('ann');
    ok(ann, 'claim a');
    ok(ann, 'claim b');
    team.bare.git('update-ref', REF, `${REF}~2`);
    ok(team.member('bob'), 'claim b');
    fails(ann, 'claim c', 3, 'remote_ledger_rewritten');
    const { clashes } = ok(ann, 'share origin').sharing;
    assert.deepEqual(
      clashes.map(({ task, kind }) => [task, kind]),
      [['b', 'not_carried']],
    );
    assert.deepEqual(
      team.events().map(({ task, by }) => `${task} ${by}`),
      ['b bob', 'a ann'],
    );
  });

  it('settles a push whose answer was lost, at once or after the remote is back', async () => {
    const team = newTeam();
    const ann = team.member('ann');
    hook(team, 'reference-transaction', '[ "$1" = committed ] && kill -9 $PPID; exit 0');
    ok(ann, 'claim a');

    hook(team, 'reference-transaction', '[ "$1" = committed ] && touch landed && sleep 100; exit 0');
    const claiming = ann.start('claim b --json');
    await until(() => team.bare.exists('landed'));
    await daemon.stop();
    const { code, json } = await claiming.done;
    assert.deepEqual([code, json.error.code], [3, 'remote_answer_lost']);
    team.bare.remove('hooks/reference-transaction');
    await daemon.start();
    ok(ann, 'sync');
    assert.equal(ok(ann, 'resume --task b').claim.where, 'here');
    assert.deepEqual(
      team.events().map(({ type, task }) => `${type} ${task}`),
      ['claimed a', 'claimed b', 'renewed b'],
    );
  });

  it('takes nothing from an invalid commit, and can be restored', () => {
    const team = newTeam();
    const ann = team.member('ann');
    ok(ann, 'claim a');
    const good = team.bare.git('rev-parse', REF);
    const [claimed] = team.events();
    const publish = (batch) => {
      const write = (args, input) => execFileSync('git', args, { cwd: team.bare.root, input, encoding: 'utf8' }).trim();
      const blob = write(['hash-object', '-w', '--stdin'], JSON.stringify(batch));
      const tree = write(['mktree'], `100644 blob ${blob}\tevents.json\n`);
      team.bare.git('update-ref', REF, team.bare.git('commit-tree', '-p', good, '-m', 'By hand', tree));
    };
    publish({ kind: 'ledger_events', version: 2 });
    assert.match(fails(ann, 'sync', 3, 'remote_ledger_newer'), /Update Remit/);
    publish({ kind: 'ledger_events', version: 1, events: [{ ...claimed, claim: 'not an id' }] });
    assert.match(fails(ann, 'claim b', 3, 'remote_ledger_invalid'), /events\.0.*--restore/);
    assert.deepEqual(held(ann), ['a']);
    ok(ann, 'share origin --restore');
    ok(ann, 'claim b');
  });

  it("never waits on a prompt over HTTP, and uses the user's credential helper", async () => {
    const team = newTeam();
    const [ann, bob] = [team.clone('ann'), team.member('bob')];
    const server = await gitHttp(base, 'ann:opensesame');
    ann.git('remote', 'set-url', 'origin', team.url.replace(daemon.url, server.url));
    ann.git('config', 'remote.origin.proxy', '');
    const run = async (args) => (await ann.start(`${args} --json`).done).json;
    try {
      assert.match((await run('share origin')).error.message, /wants you to sign in, and Remit never prompts/);
      ann.git('config', 'credential.helper', '!printf "username=ann\\npassword=opensesame\\n" #');
      assert.equal((await run('share origin')).outcome, 'joined');
      ok(bob, 'claim b');
      assert.equal((await run('claim a')).claim.state, 'active');
      assert.deepEqual([held(ann), team.events().length], [['a', 'b'], 2]);

      ann.git('config', 'credential.helper', '!sleep 1000 #');
      ann.git('config', 'remit.timeout', '1');
      assert.match((await run('sync')).error.message, /no answer for 1 s.*waiting for a password/);
    } finally {
      server.stop();
    }
  });
});
