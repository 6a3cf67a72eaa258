import assert from 'node:assert/strict';
import { leaseOf } from '../../src/core/ledger/rules/claim';

describe('a lease', () => {
  const claim = { state: 'active', renewedAt: '2030-01-01T10:00:00.000Z', leaseMinutes: 30 };
  const at = (time) => Date.parse(`2030-01-01T${time}Z`);

  it('makes an active claim stale once it lapses, until there is activity again', () => {
    assert.equal(leaseOf(claim, undefined, at('10:29')).stale, false);
    assert.equal(leaseOf(claim, undefined, at('10:31')).stale, true);
    assert.equal(leaseOf(claim, '2030-01-01T10:30:30.000Z', at('10:31')).stale, false);
  });

  it('does not apply to a claim at rest', () => {
    assert.equal(leaseOf({ ...claim, state: 'paused' }, undefined, at('23:00')).stale, false);
  });
});
