import assert from 'node:assert/strict';
import { tempDir, until } from '../support/repos';
import { gitDaemon, tasks, teamIn } from '../support/teams';

const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];

describe('eight clones that race through one remote', function () {
  this.timeout(300_000);
  let daemon, team, clones;
  const run = (clone, args) => clone.start(`${args} --json`).done;
  const all = (argsOf) => Promise.all(clones.map((clone, index) => run(clone, argsOf(index))));
  const onRemote = (type, key) => team.events().flatMap((event) => (event.type === type ? event[key] : []));

  async function agreedClaims() {
    for (const { code, stdout } of await all(() => 'sync')) assert.equal(code, 0, stdout);
    const views = (await all(() => 'status')).map(({ json }) => json.claims.map(({ id, task }) => ({ id, task })));
    for (const view of views) assert.deepEqual(view, views[0]);
    return views[0];
  }

  before(async () => {
    const base = tempDir();
    daemon = await gitDaemon(base);
    // The eight `all` tasks meet at one file, and the `pair` tasks two by two.
    const contracts = EIGHT.flatMap((n) => [
      [`all${n}`, { exclusivePaths: [`all/${n}/`, 'all/index.js'] }],
      [`pair${n}`, { exclusivePaths: [n % 2 ? `pair/${n >> 1}/` : `pair/${n >> 1}/*.js`] }],
    ]);
    team = teamIn(base, daemon.url, {
      ...tasks(Object.fromEntries(contracts)),
      '.remit/integration.yaml': 'counters: {ADR: {format: "ADR-{n}"}}\n',
    });
    clones = EIGHT.map((n) => team.clone(`clone${n}`));
  });
  after(() => daemon.stop());

  it('start one ledger', async () => {
    const outcomes = (await all(() => 'share origin')).map(({ json }) => json.outcome ?? json.error.message);
    assert.deepEqual(outcomes.sort(), ['created', ...Array(7).fill('joined')]);
  });

  it('get one of eight overlapping claims', async () => {
    const results = await all((n) => `claim all${n}`);
    const [winner, ...others] = results.toSorted((a, b) => a.code - b.code);
    assert.equal(winner.code, 0, winner.stdout);
    for (const { code, json } of others)
      assert.deepEqual([code, json.reasons], [1, ['exclusive_path_already_claimed']]);
    assert.deepEqual(onRemote('claimed', 'claim'), [winner.json.claim.id]);
  });

  it('never get the same number', async () => {
    const ids = (await all(() => 'next ADR')).map(({ json }) => json.id);
    assert.deepEqual(
      ids.sort(),
      EIGHT.map((n) => `ADR-${n + 1}`),
    );
  });

  it('lose nothing and get nothing twice when the remote stops in the middle', async () => {
    const before = team.pushes();
    const race = () => Promise.all([all((n) => `claim pair${n}`), all(() => 'next ADR')]);
    const racing = race();
    await until(() => team.pushes() >= before + 2);
    await daemon.stop();
    const first = await racing;
    const cutOff = first.flat().filter(({ code }) => code === 3);
    assert.ok(cutOff.length > 0);
    for (const { json } of cutOff) assert.match(json.error.code, /^remote_(unreachable|answer_lost)$/);

    // A host that is killed in the middle of a push leaves this lock, and its keeper removes it.
    if (team.bare.exists('refs/remit/ledger.lock')) team.bare.remove('refs/remit/ledger.lock');
    await daemon.start();
    const second = await race();
    for (const { code, stdout } of second[0]) assert.ok(code <= 1, stdout);
    for (const { code, stdout } of second[1]) assert.equal(code, 0, stdout);
    const [claims, numbers] = [0, 1].map((n) => [...first[n], ...second[n]].filter(({ code }) => code === 0));

    const pairs = (await agreedClaims()).filter(({ task }) => task.startsWith('pair'));
    assert.deepEqual(pairs.map(({ task }) => Number(task.slice(4)) >> 1).sort(), [0, 1, 2, 3]);
    for (const { json } of claims) assert.ok(pairs.some(({ id }) => id === json.claim.id));
    const [given, recorded] = [numbers.map(({ json }) => json.id), onRemote('numbered', 'value')];
    for (const list of [given, recorded]) assert.equal(new Set(list).size, list.length);
    for (const id of given) assert.ok(recorded.includes(id));
  });
});
