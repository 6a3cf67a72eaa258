import assert from 'node:assert/strict';
import fs from 'node:fs';
import { checkpointFile, eventFile, ledgerDir, SEGMENT } from '../../src/core/ledger/store/layout';
import { readHistory, readLedger } from '../../src/core/ledger/store/read';
import { transact } from '../../src/core/ledger/store/write';
import { tempDir } from '../support/repos';

const next = (state) => {
  const n = (state.counters[0]?.last ?? 0) + 1;
  return {
    version: 1,
    id: crypto.randomUUID(),
    at: new Date().toISOString(),
    by: 'x',
    clone: 'c',
    type: 'numbered',
    counter: 'n',
    n,
    value: `${n}`,
  };
};

function ledgerWith(events) {
  const state = tempDir();
  for (let n = 0; n < events; n++) transact(state, next);
  return state;
}

describe('the ledger', () => {
  it('keeps its whole history through checkpoints and archives, and few loose files', () => {
    const state = ledgerWith(2 * SEGMENT + 3);
    assert.deepEqual(
      [...readHistory(state)].map(({ n }) => n),
      Array.from({ length: 2 * SEGMENT + 3 }, (_, index) => index + 1),
    );
    assert.equal(fs.readdirSync(ledgerDir(state)).filter((name) => name.endsWith('.json')).length, 3);
  });

  for (const [name, others] of [
    ['its number is taken', 1],
    ['its number was archived while it slept', 2 * SEGMENT],
  ]) {
    it(`makes a writer decide again when ${name}`, () => {
      const state = ledgerWith(1);
      const seen = [];
      transact(state, (before) => {
        if (seen.push(before.seq) === 1) for (let n = 0; n < others; n++) transact(state, next);
        return next(before);
      });
      assert.deepEqual(seen, [1, 1 + others]);
      assert.equal(new Set([...readHistory(state)].map(({ n }) => n)).size, others + 2);
    });
  }

  it('does without a damaged checkpoint', () => {
    const state = ledgerWith(SEGMENT + 1);
    fs.writeFileSync(checkpointFile(ledgerDir(state), SEGMENT), '{"version":1,"sta');
    assert.equal(readLedger(state).counters[0].last, SEGMENT + 1);
  });

  it('fails closed on a damaged or missing event, and refuses a newer format', () => {
    const state = ledgerWith(3);
    const second = eventFile(ledgerDir(state), 2);
    fs.writeFileSync(second, '{"version":1,');
    assert.throws(() => transact(state, next), { code: 'ledger_damaged' });
    fs.writeFileSync(second, '{"version":2}');
    assert.throws(() => readLedger(state), { code: 'newer_format' });
    fs.rmSync(second);
    assert.throws(() => transact(state, next), { code: 'ledger_damaged' });
  });
});
