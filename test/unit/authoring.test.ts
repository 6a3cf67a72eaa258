import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { jsonSchemas, SCHEMA_FOLDER } from '../../scripts/schemas';
import { complete } from '../../src/model/authoring/complete';
import { lintFile } from '../../src/model/authoring/lint';
import { parseContracts } from '../../src/model/contracts/parse';
import { applySplices } from '../../src/model/contracts/syntax/splice';
import { INTEGRATION_FILE, NO_INTEGRATION } from '../../src/model/contracts/types';

const OTHERS = `- {id: cart, title: The cart, owner: bob, exclusivePaths: [src/cart/], resources: [db]}
- {id: later, owner: eve, exclusivePaths: [lib/], dependsOn: [mine]}
- {id: old, exclusivePaths: [src/]}`;
const context = {
  root: '/shop',
  contracts: parseContracts('others.yaml', OTHERS, { root: '/shop' }).contracts,
  integration: {
    ...NO_INTEGRATION,
    owner: 'lead',
    checks: { unit: 'npm test' },
    sharedArtifacts: [{ path: 'docs/progress.md' }],
  },
  files: ['src/cart/cart.js', 'src/search/a.js', 'src/[id].js', 'lib/x.js', 'docs/progress.md', 'docs/ch-1.md'],
  ignoreCase: false,
  disk: new Map(),
  isDone: (task) => task === 'old',
};

describe('linting a contract', () => {
  const lint = (text, file = 'mine.yaml') => lintFile(file, text, context);
  const remarks = (text, file?) => lint(text, file).filter(({ code }) => !code.endsWith('_missing'));

  it('has nothing to say about a sound contract', () => {
    const text = 'owner: a\nexclusivePaths: [src/search/, lib/]\nacceptance: unit\nstopConditions: x\ndependsOn: old';
    assert.deepEqual(lint(text), []);
  });

  for (const [text, severity, code, place, ...fixed] of [
    [
      'exclusivePaths: [src/]',
      'warning',
      'overlap',
      'src/',
      'exclusivePaths: [src/, "!src/cart/"]',
      'exclusivePaths: [src/]\ndependsOn: [cart]',
    ],
    [
      'exclusivePaths: [src/cart/cart.js]',
      'warning',
      'overlap',
      'src/cart/cart.js',
      'exclusivePaths: [src/cart/cart.js]\ndependsOn: [cart]',
    ],
    ['exclusivePaths: [scr/serach/]', 'warning', 'matches_nothing', 'scr/serach/', 'exclusivePaths: [src/search/]'],
    ['inputSnapshot: ["*.md"]', 'warning', 'matches_nothing', '"*.md"', 'inputSnapshot: ["**/*.md"]'],
    ['exclusivePaths: [docs/ch-2.md]', 'hint', 'matches_nothing', 'docs/ch-2.md'],
    ['dependsOn: [crat]', 'warning', 'unknown_dependency', 'crat', 'dependsOn: [cart]'],
    ['dependsOn: [later]', 'error', 'dependency_cycle', 'later'],
    ['dependsOn: [mine]', 'error', 'dependency_cycle', 'mine'],
    ['id: cart', 'error', 'duplicate_id', 'id'],
    ['onwer: a', 'warning', 'unknown_key', 'onwer', 'owner: a'],
    [
      'acceptance:\n- uint',
      'warning',
      'unknown_check',
      'uint',
      'acceptance:\n- unit',
      'acceptance:\n- run: uint',
      'acceptance:\n- review: uint',
    ],
    [
      'acceptance: make it',
      'warning',
      'unknown_check',
      'make it',
      'acceptance: { run: make it }',
      'acceptance: { review: make it }',
    ],
    [
      'exclusivePaths:\r\n  - lib/\r\n  - docs/progress.md\r\n',
      'error',
      'shared_artifact_cannot_be_exclusive',
      'docs/progress.md',
      'exclusivePaths:\r\n  - lib/\r\nrequestedSharedWrites: [docs/progress.md]\r\n',
    ],
    [
      'requestedSharedWrites: [docs/ch-1.md]',
      'error',
      'shared_artifact_not_declared',
      'docs/ch-1.md',
      'requestedSharedWrites: [docs/ch-1.md]\nsharedArtifacts: [docs/ch-1.md]',
      'requestedSharedWrites: []\nexclusivePaths: [docs/ch-1.md]',
    ],
  ]) {
    it(`finds ${code} in ${JSON.stringify(text)}`, () => {
      const found = remarks(text);
      assert.deepEqual(
        found.map((item) => [item.severity, item.code, text.slice(item.start, item.end)]),
        [[severity, code, place]],
      );
      assert.deepEqual(
        found[0].fixes.map(({ edits }) => applySplices(text, edits)),
        fixed,
      );
      for (const result of fixed) assert.deepEqual(remarks(result), []);
    });
  }

  it('names the witness, the cycle and the other contract', () => {
    const [overlap, cycle] = remarks('exclusivePaths: ["**/cart.js"]\ndependsOn: later');
    assert.match(overlap.message, /overlaps cart \(bob\) at src\/cart\/cart\.js/);
    assert.deepEqual(overlap.related, [{ file: 'others.yaml', line: 1, message: 'The contract of cart' }]);
    assert.match(cycle.message, /mine → later → mine/);
  });

  it('folds case where git does', () => {
    const matches = (ignoreCase) =>
      lintFile('a.yaml', 'inputSnapshot: SRC/Search/', { ...context, ignoreCase }).every(
        ({ code }) => code !== 'matches_nothing',
      );
    assert.deepEqual([matches(true), matches(false)], [true, false]);
  });

  it('believes the text over the saved file', () => {
    assert.deepEqual(remarks('id: cart\nexclusivePaths: src/cart/', 'others.yaml'), []);
  });

  it('hints at missing fields, and fills them in', () => {
    const text = '{"owner": "a", "exclusivePaths": "lib/"}';
    const hints = lint(text, 'mine.json');
    assert.deepEqual(
      hints.map(({ severity, code }) => `${severity} ${code}`),
      ['hint acceptance_contract_missing', 'hint stop_condition_missing'],
    );
    assert.deepEqual(
      lint(
        applySplices(
          text,
          hints.flatMap(({ fixes }) => fixes[0].edits),
        ),
        'mine.json',
      ),
      [],
    );
  });

  it('lints integration.yaml', () => {
    const found = lint('sharedArtifacts: [docs/progres.md]\nglobalChecks: [x]', INTEGRATION_FILE);
    assert.deepEqual(
      found.map(({ code }) => code),
      ['matches_nothing', 'unknown_check'],
    );
  });
});

describe('completion', () => {
  /** What the text becomes with each item, by label. `|` is the cursor. */
  function offers(marked, file = 'mine.yaml') {
    const text = marked.replace('|', '');
    const { start, end, items } = complete(file, text, marked.indexOf('|'), context);
    return Object.fromEntries(items.map((item) => [item.label, applySplices(text, [{ start, end, text: item.text }])]));
  }

  for (const [marked, label, result, file] of [
    ['|', 'owner', 'owner: '],
    ['id: a\nown|\ntitle: t', 'owner', 'id: a\nowner: \ntitle: t'],
    ['exclusivePaths:\n  - a\n|', 'owner', 'exclusivePaths:\n  - a\nowner: '],
    ['ow|n: a', 'owner', 'owner: a'],
    ['- id: a\n  |', 'owner', '- id: a\n  owner: '],
    ['---\nid: a\n|\n---\n', 'owner', '---\nid: a\nowner: \n---\n', 'a.md'],
    ['{"id": "a", "|"}', 'owner', '{"id": "a", "owner"}', 'a.json'],
    ['{"id": "a", |}', 'owner', '{"id": "a", "owner": }', 'a.json'],
    ['{"dependsOn": [|]}', 'cart', '{"dependsOn": ["cart"]}', 'a.json'],
    ['exclusive_paths:\n  - src/c|', 'src/cart/', 'exclusive_paths:\n  - src/cart/'],
    ['exclusivePaths: [a, "!src/|"]', '!src/cart/', 'exclusivePaths: [a, "!src/cart/"]'],
    ['exclusivePaths: [!src/|]', '!src/cart/', 'exclusivePaths: ["!src/cart/"]'],
    ['exclusivePaths: [src/|', 'src/[id].js', 'exclusivePaths: ["src/[id].js"'],
    ['inputSnapshot:\n- path: d|', 'docs/', 'inputSnapshot:\n- path: docs/'],
    ['acceptance:\n  - |', 'unit', 'acceptance:\n  - unit'],
    ['acceptance:\n  - r|', 'run', 'acceptance:\n  - run: '],
    ['stopConditions: [|]', 'input-drift', 'stopConditions: [input-drift]'],
    ['requestedSharedWrites: |', 'docs/progress.md', 'requestedSharedWrites: docs/progress.md'],
    ['owner: |', 'bob', 'owner: bob'],
    ['readOnly: |', 'true', 'readOnly: true'],
    ['checks: {fresh: x}\nglobalChecks: [|]', 'fresh', 'checks: {fresh: x}\nglobalChecks: [fresh]', INTEGRATION_FILE],
    ['counters:\n  ADR:\n    |', 'format', 'counters:\n  ADR:\n    format: ', INTEGRATION_FILE],
  ]) {
    it(`offers ${label} at ${JSON.stringify(marked)}`, () => assert.equal(offers(marked, file)[label], result));
  }

  it('leaves out what is written already, and the task itself', () => {
    assert.deepEqual(Object.keys(offers('dependsOn: [cart, |]')), ['later', 'old']);
    assert.ok(!('id' in offers('ID: a\n|')));
  });

  it('is silent in comments, prose and commands', () => {
    for (const marked of ['id: a # ow|', 'title: a |', 'acceptance:\n- run: |'])
      assert.deepEqual(offers(marked), {}, marked);
    assert.deepEqual(offers('---\nid: a\n---\now|', 'a.md'), {});
  });

  it('describes every key', () => {
    for (const file of ['mine.yaml', INTEGRATION_FILE]) {
      const { items } = complete(file, '', 0, context);
      assert.ok(items.length > 5 && items.every(({ detail }) => detail.endsWith('.')));
    }
  });
});

describe('authoring on half-typed text', () => {
  it('never throws', () => {
    const whole = `${OTHERS}\n- id: z\n  exclusivePaths:\n    - src/\n    - docs/progress.md\n  acceptance: [x]\n`;
    const typed = fc.string({ unit: fc.constantFrom(...'\n "\'[]{},:#*!-a'), maxLength: 3 });
    fc.assert(
      fc.property(
        fc.nat(whole.length),
        fc.nat(40),
        typed,
        fc.constantFrom('a.yaml', 'a.json', INTEGRATION_FILE),
        (at, cut, put, file) => {
          const text = whole.slice(0, at) + put + whole.slice(at + cut);
          const { start, end } = complete(file, text, at, context);
          assert.ok(start <= at && at <= end);
          for (const found of lintFile(file, text, context)) assert.ok(found.start >= 0 && found.start <= found.end);
        },
      ),
      { seed: 1, numRuns: Number(process.env.REMIT_FUZZ_RUNS ?? 500) },
    );
  });
});

describe('the JSON Schemas', () => {
  it('are up to date: "npm run schemas" writes them', () => {
    for (const [name, schema] of Object.entries(jsonSchemas())) {
      assert.deepEqual(
        JSON.parse(readFileSync(`${SCHEMA_FOLDER}/${name}`, 'utf8')),
        JSON.parse(JSON.stringify(schema)),
      );
    }
  });
});
