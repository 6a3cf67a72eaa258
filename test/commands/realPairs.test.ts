// Files that both sides of a real merge changed, written in turns by two sessions in one tree.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { diffArrays } from 'diff';
import { commitSession } from '../../src/features/journal/commit';
import { undoSession } from '../../src/features/journal/undo';
import { repository } from '../support/repos';
import { RUNS } from '../support/seeded';
import { asPerson, committed, conversation } from '../support/sessions';

const DATA = path.join(
  process.env.REMIT_TEST_DATA ?? path.join(__dirname, '../../../shared/data'),
  'click.parallel-edits.json.gz',
);

const linesOf = (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function hunksOf(base, side) {
  const hunks = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(base, side)) {
    if (added || removed) {
      if (hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, lines: [] });
      if (added) hunks.at(-1).lines.push(...value);
      else hunks.at(-1).end += value.length;
    }
    if (!added) at += value.length;
  }
  return hunks;
}

/** The file after each edit, as the two sides take turns with their hunks. It ends as git merged them. */
function* turnsOf({ base, a, b, merged }) {
  const lines = linesOf(base);
  const sides = [a, b].map((side) => hunksOf(lines, linesOf(side)));
  const done = [];
  for (let turn = 0; turn < Math.max(...sides.map(({ length }) => length)); turn++) {
    for (const [side, hunks] of sides.entries()) {
      if (!hunks[turn]) continue;
      done.push(hunks[turn]);
      const now = [...lines];
      for (const { start, end, lines: added } of done.toSorted((x, y) => y.start - x.start))
        now.splice(start, end - start, ...added);
      yield [side, done.length === sides.flat().length ? merged : now.join('')];
    }
  }
}

describe('real pairs of edits from pallets/click (skipped without ../shared/data)', () => {
  it('give back each side byte for byte, or stop with depends_on and lose nothing', async function () {
    if (!fs.existsSync(DATA)) this.skip();
    // A longer run takes them all.
    const pairs = JSON.parse(gunzipSync(fs.readFileSync(DATA)).toString()).filter((_, n) => RUNS > 1 || n % 3 === 0);
    const repo = repository(Object.fromEntries(pairs.map(({ base }, index) => [`${index}.txt`, base])));
    const agents = ['first', 'second'].map((id) => conversation(repo, id));
    for (const agent of agents) await agent.hook('SessionStart');

    const missed = [];
    for (const [index, pair] of pairs.entries()) {
      const file = `${index}.txt`;
      for (const [side, text] of turnsOf(pair)) await agents[side].write(file, text);
      const act = async (action, side, more) =>
        action(await asPerson(repo), { session: `claude-${side + 1}`, paths: [file], message: 'Side', ...more }).catch(
          (error) => {
            assert.equal(error.code, 'depends_on', error.stack);
          },
        );
      const sides = [];
      for (const side of [0, 1]) {
        const made = await act(commitSession, side, { branch: `side-${index}-${side}` });
        sides.push(made && committed(repo, file, made.commit).toString());
      }
      assert.equal(repo.read(file), pair.merged);
      if (sides.includes(undefined)) missed.push(pair.path);
      else {
        assert.deepEqual(sides, [pair.a, pair.b], `${pair.merge} ${pair.path}`);
        await act(undoSession, 1);
        assert.equal(repo.read(file), pair.a);
      }
    }
    assert.ok(pairs.length >= 13 && missed.length <= 1, `Missed: ${missed.join(', ')}`);
    console.log(`      ${pairs.length - missed.length} of ${pairs.length} byte for byte`);
  });
});
