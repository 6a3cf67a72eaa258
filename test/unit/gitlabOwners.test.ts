import assert from 'node:assert/strict';
import { codeownersAt } from '../../src/core/ownership/codeowners';
import { forgeByText, GitlabOwners } from '../../src/core/ownership/rules/gitlabOwners';
import { lintCodeowners } from '../../src/features/authoring/rules/lintCodeowners';
import { folderAt, tempDir } from '../support/repos';

const owners = (text, file) => new GitlabOwners(text).ownersOf(file).join(' ');

describe("GitLab's CODEOWNERS", () => {
  for (const [pattern, matches, misses] of [
    ['*', ['a', '.b/.c'], []],
    ['/', ['a', 'b/c'], []],
    ['logs', ['logs', 'a/logs'], ['logs/a', 'Logs']],
    ['a/b.md', ['a/b.md', 'x/a/b.md'], ['xa/b.md']],
    ['apps/', ['apps/a', 'x/apps/a/b'], ['apps']],
    ['/docs/**', ['docs/a'], ['docs/a/b']],
    ['/docs/**/*.md', ['docs/a.md', 'docs/a/b/c.md'], ['x/docs/a.md']],
    ['/v[0-9.]/[!a]', ['v1/b', 'v./b'], ['v1/a', 'vx/b']],
    ['/[id]/{a,b}', ['i/{a,b}'], ['[id]/{a,b}', 'i/a']],
    ['\\#My\\ \\[x\\]', ['#My [x]'], ['#My x']],
  ]) {
    it(`reads ${pattern} as GitLab does, in a short file and a long one`, () => {
      for (const padding of ['', '#'.repeat(300_000)]) {
        const file = new GitlabOwners(`${pattern} @a\n${padding}`);
        assert.deepEqual(
          [...matches, ...misses].filter((name) => file.ownersOf(name).length > 0),
          matches,
        );
      }
    });
  }

  const SHOP = `* @all
[Kitchen] @cooks
/notes/
/notes/wine.txt @shop/floor/cellar
^[Front of house][2] @@maintainer @all
*.txt
!/notes/private/
/notes/private/a.txt @late
[KITCHEN] @bakers
/notes/bread/
[Kitchen]
/notes/old/
`;
  for (const [what, file, expected] of [
    ['a default owner', 'notes/a', '@all @cooks'],
    ["a rule's own owner, and each section's once", 'notes/wine.txt', '@all @shop/floor/cellar @@maintainer'],
    ['nobody from a section that excludes the path', 'notes/private/a.txt', '@all @cooks'],
    ['one rule from sections of one name', 'notes/bread/a.txt', '@all @bakers @@maintainer'],
    ['no default from an earlier heading', 'notes/old/a', '@all'],
  ]) {
    it(`gives ${what}`, () => {
      assert.equal(owners(SHOP, file), expected);
      assert.equal(owners(`\uFEFF${SHOP.replaceAll('\n', ' \r\n\t')}`, file), expected);
    });
  }

  it('keeps what it can of a bad line, and marks that line', async () => {
    const lines = [
      '/z',
      '[A] @a # ours',
      '/a',
      '[B',
      '/b bob b@example.com @@guest',
      '/c @c # ask @d',
      '/d @d # fine',
      '[Dd]ocs/* @e',
    ];
    const text = lines.join('\n');
    assert.deepEqual(
      ['z', 'a', 'b', 'c', 'd'].map((file) => owners(text, file)),
      ['', '@a', 'b@example.com', '@c @d', '@d'],
    );
    const findings = await lintCodeowners(text, 'gitlab', { pause: async () => {} });
    assert.deepEqual(
      findings.map(({ start, end }) => lines.indexOf(text.slice(start, end))),
      [0, 3, 4, 5, 7],
    );
  });

  it("is told from GitHub's by what only GitLab has", () => {
    const gitlab = ['[A]\n* @a', '^[A] @a', '[A][2] @a', '[A b] @a', '[A] @a\r\n/b', '* @a/b/c', '* @@owner'];
    const github = ['[id] @a\n/b @b', '[Dd]ocs/ @a\n/b', '# [A]\n* @a # @a/b/c', '!a @a', '/@a/b/c @a'];
    assert.deepEqual(
      [...gitlab, ...github].filter((text) => forgeByText(text) === 'gitlab'),
      gitlab,
    );
  });

  // Only on GitHub does "/a" take in the files of a folder.
  const PLAIN = '* @gitlab\n/a @github\n';
  const NESTED = `${PLAIN}/b @x/y/z\n`;
  for (const [files, expected] of [
    [{ '.gitlab/CODEOWNERS': PLAIN }, '@gitlab'],
    [{ '.gitlab/CODEOWNERS': PLAIN, 'docs/CODEOWNERS': '* @docs' }, '@docs'],
    [{ '.github/CODEOWNERS': NESTED, '.gitlab-ci.yml': '' }, '@github'],
    [{ CODEOWNERS: PLAIN }, '@github'],
    [{ CODEOWNERS: PLAIN, '.gitlab-ci.yml': '' }, '@gitlab'],
    [{ CODEOWNERS: NESTED, '.github/workflows/ci.yml': '' }, '@github'],
    [{ CODEOWNERS: NESTED, '.github/workflows/ci.yml': '', '.gitlab-ci.yml': '' }, '@gitlab'],
  ]) {
    it(`gives ${expected} with ${Object.keys(files).join(', ')}`, () => {
      assert.deepEqual(codeownersAt(folderAt(tempDir()).write(files).root).ownersOf('a/b'), [expected]);
    });
  }
});
