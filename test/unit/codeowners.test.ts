import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { GithubOwners } from '../../src/core/ownership/rules/githubOwners';

const owners = (text, file) => new GithubOwners(text).ownersOf(file);

describe('GithubOwners', () => {
  const rules = [
    ['*.js', ['a.js', 'src/.b.js'], ['a.jsx', 'a.JS']],
    ['logs', ['logs', 'a/logs/b/c'], ['logs2']],
    ['apps/', ['apps/a', 'x/apps/a/b'], ['apps']],
    ['/docs/', ['docs/a/b'], ['x/docs/a']],
    ['docs/*', ['docs/a'], ['docs/a/b', 'x/docs/a']],
    ['a/**/b?', ['a/b1', 'a/x/y/b2/c'], ['a/b', 'x/a/b1']],
    ['/My\\ Docs/re\u0301sume\u0301', ['My Docs/résumé'], ['My']],
    ['/[ab]/{c,d}/e#f\\*', ['[ab]/{c,d}/e#f*'], ['a/c/e#f*', '[ab]/{c,d}/e#fg']],
    ['/', [], ['a']],
  ];
  for (const [pattern, matches, misses] of rules) {
    it(`reads ${pattern} as GitHub does`, () => {
      assert.deepEqual(
        [...matches, ...misses].filter((file) => owners(`${pattern} @a`, file).length > 0),
        matches,
      );
    });
  }

  it('lets the last rule win, even one that names nobody', () => {
    const text = '* @all\n/src/ @org/team dev+x@example.com # not @this\n/src/vendor/\n';
    assert.deepEqual(owners(text, 'a'), ['@all']);
    assert.deepEqual(owners(text, 'src/a'), ['@org/team', 'dev+x@example.com']);
    assert.deepEqual(owners(text, 'src/vendor/a'), []);
  });

  it('reads a BOM, CRLF, tabs and indents like a clean file', () => {
    const file = new GithubOwners('\uFEFF/a\t@a\r\n\r\n  # note\r\n  /b   @b \r\n');
    assert.deepEqual([file.ownersOf('a'), file.ownersOf('b'), file.problems], [['@a'], ['@b'], []]);
  });

  it('skips a bad rule, says why, and keeps the others', () => {
    const file = new GithubOwners(`* @all\n!a @x\nMy Docs/ @x\n/a @x,@y\n${'a'.repeat(5000)} @x\n/b @b`);
    assert.deepEqual([file.ownersOf('a'), file.ownersOf('My'), file.ownersOf('b')], [['@all'], ['@all'], ['@b']]);
    assert.deepEqual(
      file.problems.map(({ line }) => line),
      [2, 3, 4, 5],
    );
    assert.match(file.problems[1].message, /"Docs\/" is not an owner.*backslash/);
  });

  it('ignores a file over 3 MB', () => {
    const file = new GithubOwners('* @a\n'.repeat(700_000));
    assert.deepEqual(file.ownersOf('a'), []);
    assert.match(file.problems[0].message, /over 3 MB/);
  });

  it('answers the same when the file is long', () => {
    const pattern = fc.string({ unit: fc.constantFrom(...'ab./*?\\', '**', 'e\u0301'), minLength: 1, maxLength: 7 });
    const name = fc.string({ unit: fc.constantFrom(...'ab.*é'), minLength: 1, maxLength: 3 });
    const file = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
    fc.assert(
      fc.property(fc.array(pattern, { size: 'medium' }), fc.array(file, { minLength: 20 }), (patterns, files) => {
        const text = patterns.map((rule, index) => `${rule} @o${index}\n`).join('');
        const [short, long] = [new GithubOwners(text), new GithubOwners(text + '#'.repeat(300_000))];
        for (const path of files) assert.deepEqual(long.ownersOf(path), short.ownersOf(path), path);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it('lets no line spoil the next', () => {
    const line = fc.string({ unit: fc.constantFrom(...'a/*?\\ #![]@.\t\r😀', '**', ' @a'), maxLength: 30 });
    fc.assert(
      fc.property(line, (text) => assert.deepEqual(owners(`${text}\n/a/b @last`, 'a/b'), ['@last'])),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('gives the verdicts of hmarr/codeowners (skipped without ../shared/data)', function () {
    const file = path.join(__dirname, '../../../shared/data/codeowners-patterns.json');
    if (!existsSync(file)) this.skip();
    const verdicts = JSON.parse(readFileSync(file, 'utf8')).flatMap(({ pattern, paths }) =>
      Object.entries(paths).map(([name, matches]) => ({ pattern, name, matches })),
    );
    assert.equal(verdicts.length, 153);
    assert.deepEqual(
      verdicts.filter(({ pattern, name, matches }) => owners(`${pattern} @a`, name).length > 0 !== matches),
      [],
    );
  });
});
