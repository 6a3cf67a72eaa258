import assert from 'node:assert/strict';
import fc from 'fast-check';
import { assignBadges } from '../../src/features/status/rules/badges';

describe('badges', () => {
  it('are initials where those are free', () => {
    const owners = {
      alice: 'AL',
      'cart-agent': 'CA',
      'chapter-26-writer': 'CW',
      'chapter-26-reviewer': 'CR',
      SearchBot: 'SB',
      张伟: '张伟',
    };
    assert.deepEqual(Object.fromEntries(assignBadges(Object.keys(owners))), owners);
  });

  it('differ for any owners, and are one or two letters or digits', () => {
    const name = fc.oneof(
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.nat(99).map((n) => `agent-${n}`),
    );
    fc.assert(
      fc.property(fc.uniqueArray(name, { maxLength: 60, size: 'max' }), (owners) => {
        const badges = [...assignBadges(owners).values()];
        assert.equal(new Set(badges).size, owners.length);
        for (const badge of badges) assert.match(badge, /^[\p{L}\p{N}]{1,2}$/u);
      }),
      { seed: 1 },
    );
  });
});
