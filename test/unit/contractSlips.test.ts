import assert from 'node:assert/strict';
import { combineContracts } from '../../src/core/contracts/rules/combine';
import { parseContracts } from '../../src/core/contracts/rules/parse';
import { NO_INTEGRATION } from '../../src/core/contracts/rules/types';

const parse = (file, text) => parseContracts(file, text, { root: '/shop' });
const places = ({ problems }) =>
  problems.map(({ code, line, column, replacement }) =>
    [`${code} ${line}:${column}`, replacement ?? []].flat().join(' → '),
  );

describe('habits from other formats', () => {
  for (const [file, text, loaded, ...expected] of [
    ['a.md', '# Cart\n---\nowner: a\nexclusivePaths: src/\n---\n', 0, 'not_front_matter 4:1'],
    ['a.md', '+++\nexclusive_paths = ["src/"]\n+++\n', 0, 'not_front_matter 2:1'],
    ['tasks/README.md', '```yaml\nexclusivePaths: src/\n```\n', 0],
    ['a.yaml', 'task:\n  exclusivePaths: src/', 0, 'nested_contract 1:1'],
    ['a.yaml', 'version: 1\ntasks:\n  - exclusivePaths: src/', 0, 'nested_contract 2:1'],
    ['a.yaml', 'x-base: &base\n  exclusivePaths: src/\n<<: *base', 1],
    ['a.yaml', 'owner: “ann”\ntitle: “Cart” and “search”', 1, 'curly_quotes 1:8 → "ann"'],
    ['a.yaml', 'exclusivePaths:\n  - `src/`', 0, 'needs_quotes 2:5 → "src/"'],
    ['a.yaml', '// Why.\nowner: a', 0, 'syntax 1:1 → #'],
    ['a.json', '{"id": 007}', 0, 'needs_quotes 1:8 → "007"'],
    ['a.json', "{'owner': 'a'}", 0, 'syntax 1:2'],
  ]) {
    it(`${file}: ${JSON.stringify(text)}`, () => {
      const result = parse(file, text);
      assert.deepEqual([result.contracts.length, places(result)], [loaded, expected]);
    });
  }

  it('reads a path from the editor’s variable for the root', () => {
    assert.deepEqual(parse('a.yaml', 'exclusivePaths: ${workspaceFolder}/src/').contracts[0].terms.exclusivePaths, [
      'src/',
    ]);
  });

  it('places an unknown check where it is written', () => {
    const { contracts } = parse('a.yaml', 'owner: a\nacceptance:\n  - make test');
    assert.deepEqual(places(combineContracts(contracts, NO_INTEGRATION)), ['unknown_check 3:5']);
  });
});
