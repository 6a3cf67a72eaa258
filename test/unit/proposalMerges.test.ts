import assert from 'node:assert/strict';
import fc from 'fast-check';
import { mergeJson } from '../../src/features/proposals/rules/jsonMerge';
import { mergeLines } from '../../src/features/proposals/rules/lineMerge';
import { dependencyOrder } from '../../src/features/gate/rules/order';
import { isProse } from '../../src/features/proposals/rules/prose';

describe('the line merge', () => {
  const CLEAN = {
    'two appends': ['a\n', 'a\nx\n', 'a\ny\n', 'a\nx\ny\n'],
    'ticks on adjacent lines': ['[ ]a\n[ ]b\n', '[x]a\n[ ]b\n', '[ ]a\n[x]b\n', '[x]a\n[x]b\n'],
    'a tick that both made': ['[ ]a\n[ ]b\n', '[x]a\n[x]b\n', '[ ]a\n[x]b\n', '[x]a\n[x]b\n'],
    'blocks that share a line': ['a\n', 'a\n#x\ndone\n', 'a\n#y\ndone\n', 'a\n#x\ndone\n#y\ndone\n'],
    'an append that is there already': ['a\n', 'a\nx\n', 'a\nx\n', 'a\nx\n'],
    'a tick and an append beside an append': ['[ ]a\n', '[ ]a\ny\n', '[x]a\nx\n', '[x]a\nx\ny\n'],
    'a deletion beside a change': ['a\nb\nc\n', 'a\nc\n', 'a\nb\nC\n', 'a\nC\n'],
    'a page that both made': ['', 'x\n', 'y\n', 'x\ny\n'],
    'a proposal in LF for a page in CRLF': ['a\n', 'a\r\nx\r\n', 'a\ny\n', 'a\r\nx\r\ny\r\n'],
    'a proposal in CRLF for a page in LF': ['a\r\n', 'a\n', 'a\r\ny\r\n', 'a\ny\n'],
    'equal lines with different ends': ['a\nb\na\n', 'a\r\nb\na\nc\n', 'z\na\nb\na\n', 'z\na\r\nb\na\nc\n'],
    'mixed line ends': ['a\nb\n', 'a\r\nb\nc\n', 'z\na\nb\n', 'z\na\r\nb\nc\n'],
    'no final newline': ['a', 'a\nx', 'a\ny', 'a\nx\ny'],
    'a final newline that one side adds': ['a', 'a\nx', 'a\ny\n', 'a\nx\ny\n'],
    'a byte order mark': ['a\n', '\ufeffa\n', 'y\na\n', '\ufeffy\na\n'],
  };
  for (const [name, [base, target, proposal, text]] of Object.entries(CLEAN))
    it(`handles ${name}`, () => assert.deepEqual(mergeLines(base, target, proposal), { text, clean: true }));

  it('marks a line that both changed, and merges the rest', () => {
    assert.deepEqual(mergeLines('a\nb\n', 'x\nb\n', 'y\nB\n'), {
      text: '<<<<<<< target\nx\n=======\ny\n>>>>>>> proposal\nB\n',
      clean: false,
    });
  });

  it('clashes on a change to a deleted line, and on an insertion into a deleted block', () => {
    assert.equal(mergeLines('a\nb\n', 'b\n', 'A\nb\n').clean, false);
    assert.equal(mergeLines('a\nb\n', '', 'a\nx\nb\n').clean, false);
  });

  it('never loses or doubles a line that either side wrote', () => {
    const edits = fc.array(fc.constantFrom('keep', 'keep', 'change', 'delete', 'insert'), {
      minLength: 6,
      maxLength: 6,
    });
    const edited = (side, steps) =>
      steps
        .map(
          (step, n) => ({ keep: `${n}\n`, change: `${side}${n}\n`, delete: '', insert: `${n}\n${side}${n}\n` })[step],
        )
        .join('');
    const base = '0\n1\n2\n3\n4\n5\n';
    const written = (text) => (text.match(/^[xy]\d$/gm) ?? []).sort();
    const property = fc.property(edits, edits, (first, second) => {
      const [target, proposal] = [edited('x', first), edited('y', second)];
      assert.deepEqual(written(mergeLines(base, target, proposal).text), written(target + proposal));
      assert.equal(mergeLines(base, base, proposal).text, proposal);
      assert.equal(mergeLines(base, target, target).text, target);
    });
    fc.assert(property, { seed: 4, numRuns: 500 });
  });

  it('is for prose only', () => {
    const files = [
      'docs/a.MD',
      'CHANGELOG',
      'a.txt',
      'a.json',
      'a.yaml',
      'Makefile',
      'CMakeLists.txt',
      'requirements.txt',
    ];
    assert.deepEqual(files.filter(isProse), ['docs/a.MD', 'CHANGELOG', 'a.txt']);
  });
});

describe('the merge of JSON by keys', () => {
  const manifest = (dependencies) => `${JSON.stringify({ name: 'x', dependencies }, null, 4)}\n`;

  it("adds and removes keys in the target's layout and order", () => {
    const merged = mergeJson(
      manifest({ a: '1', z: '1' }),
      manifest({ a: '1', c: '1', z: '1' }),
      manifest({ a: '1', b: '1' }),
    );
    assert.equal(merged, manifest({ a: '1', b: '1', c: '1' }));
  });

  it('gives up on a key that both changed, and on anything but an object', () => {
    assert.equal(mergeJson(manifest({}), manifest({ a: '1' }), manifest({ a: '2' })), undefined);
    assert.equal(mergeJson('[]', '[1]', '[2]'), undefined);
  });
});

describe('the order of integration', () => {
  it('puts dependencies first, leaves out those not asked for, and survives a cycle', () => {
    const needs = { a: ['c', 'x'], b: [], c: ['a'] };
    assert.deepEqual(
      dependencyOrder(['b', 'a', 'c', 'b'], (task) => needs[task]),
      ['b', 'c', 'a'],
    );
  });
});
