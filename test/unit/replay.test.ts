// Orders of events that real processes produce only now and then.
import assert from 'node:assert/strict';
import { lossesOf } from '../../src/features/journal/rules/changes';
import { replay } from '../../src/features/journal/rules/replay';

/** Each step is the file's lines after it, and the calls that were under way. */
function woven(base, steps) {
  const versions = [[base], ...steps].map(([tokens], at) => ({ kind: 'version', path: 'f', at, tokens }));
  const calls = steps.flatMap(([, ...underWay], at) =>
    underWay.flatMap((call, index) => [
      { kind: 'begin', call: `${at} ${index}`, at, ...call },
      { kind: 'end', call: `${at} ${index}`, at: at + 1 },
    ]),
  );
  return replay({ entries: [...versions, ...calls], versions, base, heads: [] }, () => undefined);
}

describe('a restore', () => {
  it('gives the lines back to their writer, though another writes before anyone has looked', () => {
    const byRemit = { how: 'git', session: null };
    const weave = woven(
      ['base\n'],
      [
        [['base\n', 'mine\n'], { how: 'edit', session: 'a', new: 'mine' }],
        [['base\n'], { ...byRemit, undo: ['a'] }],
        [
          ['base\n', 'mine\n', 'theirs\n'],
          { ...byRemit, restore: { at: 2, sessions: ['a'] } },
          { how: 'named', session: 'b', old: 'echo theirs >> f', new: 'echo theirs >> f' },
        ],
      ],
    );
    assert.deepEqual([weave.map(({ added }) => added?.session), lossesOf(weave)], [[undefined, 'a', 'b'], []]);
  });
});
