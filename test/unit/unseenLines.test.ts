import assert from 'node:assert/strict';
import { unseenFinding, unseenLines } from '../../src/features/gate/rules/unseenLines';
import { originOf } from '../../src/features/proposals/rules/draft';

const text = (words) => words.replaceAll(' ', '\n');

describe('the lines that a task never saw', () => {
  // Each row: the file at the start, on the target, and after landing.
  const rows = {
    'a line that the target added, and a stale copy lacks': ['a b c', 'a b c new', 'mine a b c', ['new']],
    'a line that the target changed, and a stale copy changes back': ['a b c', 'a B c', 'a b c mine', ['B']],
    'a file that the target added': ['', 'x y', '', ['x', 'y']],
    'not a line that the task had from the start': ['a b c', 'a b c new', 'a c new', []],
    'not a new line that the task reworded': ['a b', 'a b new', 'a b newer', []],
    'not a new line that the task moved': ['a b c', 'a b c new', 'new a b c', []],
    'not a new line that the task moved into a new file': ['a', 'a moved', 'a', []],
    'not a new line that the task indented': ['a', 'a new', 'a \tnew\r', []],
  };
  for (const [name, [start, target, result, expected]] of Object.entries(rows)) {
    it(`are ${name}`, () => {
      const file = { path: 'f', start: text(start), target: text(target), result: text(result) };
      assert.deepEqual(unseenLines(file, new Set(['moved'])), expected);
    });
  }

  it('are found where too much differs for a diff', () => {
    const many = Array.from({ length: 5000 }, (_, n) => `line${n}`).join('\n');
    assert.equal(unseenLines({ path: 'f', start: 'a', target: `a\n${many}`, result: 'a' }, new Set()).length, 5000);
  });

  it('are quoted in brief, unless the file is binary', () => {
    const message = (target, lines) => unseenFinding('t', 'main', { path: 'f', target }, lines).message;
    assert.match(message('', ['a', 'b', 'c', 'd']), /4 lines .*: "a", "b", "c" and 1 more\.$/);
    assert.doesNotMatch(message('\0', ['\0PNG']), /PNG/);
  });
});

describe('the version that a draft was made from', () => {
  const versions = ['a b', 'a b one', 'a b one two'].map((words) => `${text(words)}\n`);
  const rows = { 'a b mine': 0, 'mine a b one': 1, 'a b one two mine': 2, 'b one two': 2, 'a b one TWO': 1 };
  for (const [draft, expected] of Object.entries(rows))
    it(`is number ${expected} for "${draft}"`, () => assert.equal(originOf(text(draft), versions), expected));

  it('does not depend on line ends', () => assert.equal(originOf('a\r\nb\r\none\r\ntwo\r\nmine\r\n', versions), 2));
});
