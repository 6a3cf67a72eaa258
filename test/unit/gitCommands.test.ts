import assert from 'node:assert/strict';
import fc from 'fast-check';
import { shellCommands } from '../../src/base/text/shell';
import { gitSweep } from '../../src/features/guard/rules/gitCommands';

const sweeps = (line) =>
  shellCommands(line)
    .map((command) => gitSweep(command, (_, name) => ['.', 'src', 'a.js'].includes(name)))
    .filter(Boolean)
    .map(({ directories, effect, pathspecs }) => [...directories.map((d) => `${d}>`), effect, ...pathspecs].join(' '))
    .join('; ');

describe('git commands that take uncommitted work', () => {
  const taking = {
    'git stash': 'stash :/',
    'git stash -u -m list': 'stash :/',
    'git stash save "a.js"': 'stash :/',
    'git stash push -m wip -- src/a': 'stash src/a',
    'git pull --rebase --autostash': 'stash :/',
    'git reset --hard HEAD~1': 'discard :/',
    'git checkout .': 'discard .',
    'git checkout main -- gone.js': 'discard gone.js',
    'git checkout main a.js': 'discard a.js',
    'git checkout -f': 'discard :/',
    'git checkout main': 'switch :/',
    'git checkout -': 'switch :/',
    'git checkout -b topic origin/main': 'switch :/',
    'git switch src': 'switch :/',
    'git restore -s HEAD~1 src': 'discard src',
    'git restore -SW .': 'discard .',
    'git clean -fdx -e keep': 'discard .',
    'git rm -rf src': 'discard src',
    'git add -A': 'stage :/',
    'git add -u src': 'stage src',
    'git add . 2>&1 >log': 'stage .',
    'git commit -am "Fix"': 'commit :/',
    'git commit -m Fix --all': 'commit :/',
    'git commit -m Fix src': 'commit src',
    'npm test && git add -A; git commit -a | cat': 'stage :/; commit :/',
    'cd a && git -C "b c" -c x=y --no-pager stash': 'a> b c> stash :/',
    '(cd a; git add .); git add .': 'a> stage .; stage .',
    'A=1 B="x y" env -i C=3 timeout 5 /usr/bin/git stash': 'stash :/',
    'bash -lc "cd a && sh -c \'git stash\'"': 'a> stash :/',
    'pwsh -Command git.exe -C C:\\work\\a stash': 'C:\\work\\a> stash :/',
    'if true; then git stash; fi': 'stash :/',
    'echo "now $(git stash)" `git add -A`': 'stash :/; stage :/',
    'git \\\n  stash': 'stash :/',
    'git status\r\ngit stash\r\n': 'stash :/',
    "cat <<'EOF' > notes\nit's git clean -f\nEOF\ngit stash": 'stash :/',
  };
  for (const [line, expected] of Object.entries(taking)) {
    it(`finds ${JSON.stringify(line)}`, () => assert.equal(sweeps(line), expected));
  }

  const harmless = [
    'git stash list',
    'git stash show -p',
    'git stash pop',
    'git stash --help',
    'git checkout -b topic',
    'git switch -c topic',
    'git reset HEAD a.js',
    'git reset --soft HEAD~1',
    'git restore --staged .',
    'git clean -nd',
    'git add --dry-run -A',
    'git commit --amend -m "-a"',
    'git commit -ma',
    'git log --all',
    'git constructor',
    'echo git stash',
    'echo "a; git stash" \'$(git stash)\'',
    'ls # then; git stash',
    'grep -r "git reset --hard" docs',
    "git commit -m \"$(cat <<'EOF'\nDon't run (ever)\ngit add -A\nEOF\n)\"",
  ];
  for (const line of harmless) it(`passes ${JSON.stringify(line)}`, () => assert.equal(sweeps(line), ''));

  it('finds a command that comes before any text, however broken', () => {
    const pieces = fc.constantFrom(...'"\'`$()<>\\#;&| \n\r\u2028a'.split(''), '<<', '$(', 'sh -c ');
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 40 }), (tail) => sweeps(`git stash\n${tail.join('')}`) === 'stash :/'),
      { seed: 1, numRuns: 2000 },
    );
    assert.equal(sweeps(`git stash\n${'$('.repeat(50_000)}`), 'stash :/');
  });
});
