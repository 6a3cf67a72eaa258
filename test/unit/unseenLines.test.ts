import assert from 'node:assert/strict';
import { unseenFinding, unseenLines } from '../../src/features/gate/rules/unseenLines';
import { originOf } from '../../src/features/proposals/rules/draft';

const text = (words) => words.replaceAll(' ', '\n');

describe('what a package undoes', () => {
  // Each row: the file at the start, on the target and after landing; what is undone; the task's own commits.
  const rows = {
    'a line that the target added, and a stale copy lacks': ['a b c', 'a b c new', 'mine a b c', '-new'],
    'a line that the target changed, and a stale copy changes back': ['a b c', 'a B c', 'a b c mine', '-B +b'],
    'a line that the target deleted, and a stale copy still has': ['a b c', 'a c', 'a b c mine', '+b'],
    'a file that the target added': ['', 'x y', '', '-x -y'],
    'a line that a commit of the task lacks too': ['a', 'a new', 'mine a', '-new', 'mine a'],
    'not a line that a commit of the task has held': ['a', 'a new', 'a', '', 'a new'],
    'not a deletion that a commit of the task has held': ['a b', 'a', 'a b', '', 'a'],
    'not a line that the task had from the start': ['a b c', 'a b c new', 'a c new', ''],
    'not a new line that the task reworded': ['a b', 'a b new', 'a b newer', ''],
    'not a new line that the task moved': ['a b c', 'a b c new', 'new a b c', ''],
    'not a new line that the task moved into a new file': ['a', 'a moved', 'a', ''],
    'not a new line that the task indented': ['a', 'a new', 'a \tnew\r', ''],
  };
  for (const [name, [start, target, result, expected, ...commits]] of Object.entries(rows)) {
    it(`is ${name}`, () => {
      const file = { start: text(start), target: text(target), result: text(result), committed: commits.map(text) };
      const { removed, returning } = unseenLines(file, new Set(['moved']));
      assert.equal([...removed.map((line) => `-${line}`), ...returning.map((line) => `+${line}`)].join(' '), expected);
    });
  }

  it('is found where too much differs for a diff', () => {
    const target = `a\n${Array.from({ length: 5000 }, (_, n) => `line${n}`).join('\n')}`;
    assert.equal(unseenLines({ start: 'a', target, result: 'a', committed: [] }, new Set()).removed.length, 5000);
  });

  it('is quoted in brief, unless the file is binary', () => {
    const message = (removed) => unseenFinding('t', 'main', { path: 'f', removed, returning: [] }).message;
    assert.match(message(['a', 'b', 'c', 'd']), /4 lines .*: "a", "b", "c" and 1 more\.$/);
    assert.doesNotMatch(message(['\0PNG']), /PNG/);
  });
});

describe('the version that a draft was made from', () => {
  const [first, second] = ['# Page\nintro\n', '# Page\nintro\n- [ ] write the manual\n'];
  const rows = {
    'the older, for a line elsewhere': ['# Page\nmine\nintro\n', 0],
    'the older, for a line of its own in the same place': [`${first}ship\n`, 0],
    'the newer, when it has the new line': [`${second}ship\n`, 1],
    'the newer, when it ticks the new line': [second.replace('[ ]', '[x]'), 1],
    'the newer, whatever the line ends': [`${second}ship\n`.replaceAll('\n', '\r\n'), 1],
    'in doubt, for a line much like the new one': [second.replace('manual', 'tests'), 1, '- [ ] write the manual'],
  };
  for (const [name, [draft, version, ...unseen]] of Object.entries(rows))
    it(`is ${name}`, () => assert.deepEqual(originOf(draft, [first, second], 0), { version, unseen }));

  it('is in doubt when it is from before the claim', () =>
    assert.deepEqual(originOf(`mine\n${first}`, [first, second], 1).unseen, ['- [ ] write the manual']));
});
