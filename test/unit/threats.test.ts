import assert from 'node:assert/strict';
import path from 'node:path';
import { UNREAD } from '../../src/base/text/shell/command';
import { shellCommands } from '../../src/base/text/shell/line';
import { intentOf } from '../../src/features/guard/rules/lineThreats';

const FOLDERS = ['/w', '/w/src', '/w/a', '/w/a/b c', '/w/.git', '/tmp', '/other', '/w/inner'];
const around = {
  home: '/home',
  temporary: '/tmp/new',
  resolve: (folder, file) =>
    (file.startsWith('/') ? file : folder + file).includes(UNREAD)
      ? UNREAD
      : path.posix.resolve(folder, file.replaceAll('\\', '/')),
  rootOf: (folder) => ['/w/inner', '/w', '/other'].find((root) => folder.startsWith(root)) ?? folder,
  isFolder: (folder) => FOLDERS.includes(folder),
  expand: (_, word) => [word.replace('*', 'one'), word.replace('*', 'two')],
  filesAt: (folder) => [`${folder}/x.js`],
  worktreesOf: () => ['/w', '/other', '/w/inner'],
  cleaned: () => ['/w/a.js', '/w/inner'],
  meaningOf: (_, name) =>
    /^(main|HEAD)$/.test(name) ? 'current' : /\.js$|^\.$|^src$/.test(name) ? 'path' : 'revision',
  isSet: (folder, key) => folder === '/other' && key === 'rebase.autoStash',
};

function threats(line, dialect = 'posix') {
  const { threats: found } = intentOf(
    { line, dialect, cwd: '/w', commands: shellCommands(line, dialect, '/w', around) },
    around,
  );
  return found
    .map(({ effect, takes, paths, exactly, revisions, entry, sessions }) =>
      [effect, takes, ...(paths ?? revisions ?? sessions ?? [entry ?? 'all']), exactly && `by ${exactly.by}`]
        .filter((part) => part !== undefined)
        .join(' '),
    )
    .join('; ');
}

describe('what a shell line could take', () => {
  const taking = {
    'git stash': 'stash tracked /w',
    'git stash -u -m list': 'stash all /w',
    'git stash save "a.js"': 'stash tracked /w',
    'git stash push --staged -m wip -- src/a': 'stash staged /w/src/a',
    'git stash pop': 'unstash 0',
    'git stash drop "stash@{2}"': 'unstash 2',
    'git stash clear': 'unstash all',
    'git pull --rebase --autostash': 'stash tracked /w',
    'git -C /other pull -r': 'stash tracked /other',
    'git reset --hard HEAD~1': 'discard tracked /w; rewind HEAD ^HEAD~1',
    'git reset --soft "$base"': 'rewind HEAD --not --remotes',
    'git reset a.js': 'unstage staged /w/a.js',
    'git checkout .': 'discard unstaged /w',
    'git checkout main -- gone.js': 'discard tracked /w/gone.js',
    'git checkout topic a.js': 'discard tracked /w/a.js',
    'git checkout -f': 'discard tracked /w',
    'git checkout topic': 'switch all /w',
    'git checkout -': 'switch all /w',
    'git checkout -b topic': 'switch all /w',
    'git switch -c topic': 'switch all /w',
    'git rebase main topic': 'switch all /w',
    'gh pr checkout 12': 'switch all /w',
    'git restore -s HEAD~1 src': 'discard tracked /w/src',
    'git restore "src/*.js" ":!a"': 'discard unstaged /w/src by pathspecs',
    'git restore src/*.js': 'discard unstaged /w/src/one.js /w/src/two.js',
    'git clean -fdx -e keep': 'discard all /w by clean',
    'git clean -ffd': 'discard all /w by clean; discard all /w/inner',
    'git rm -rf src': 'discard tracked /w/src',
    'git mv -f a.js b.js': 'overwrite all /w/b.js',
    'git merge --abort': 'discard stagedFiles /w',
    'git rebase --skip': 'discard tracked /w',
    'git checkout-index -af': 'discard unstaged /w',
    'git diff | git apply -R': 'discard all /w',
    'git apply -R fix.patch': 'discard all /w by patches',
    'git add -A': 'stage all /w',
    'git add -u src': 'stage tracked /w/src',
    'git commit -am "Fix"': 'commit tracked /w',
    'git commit -m Fix src': 'commit tracked /w/src',
    'git commit -m "-a"': 'commit staged /w',
    'git commit --amend --only': 'rewind -1 HEAD',
    'git commit -m x a.js && git reset --soft HEAD~': 'commit tracked /w/a.js',
    'git branch -D topic': 'rewind topic ^HEAD',
    'git worktree remove --force other': 'discard all /other',
    'cd a && git -C "b c" -c x=y --no-pager add .': 'stage all /w/a/b c',
    'cd a && cd "$(git rev-parse --show-toplevel)" && git add .': 'stage all /w',
    'cd a; cd -; git add src': 'stage all /w/src',
    'cd missing; git add .': 'stage all /w',
    'cd "$where" && git add src': 'stage all /w',
    'f=a.js; git restore "$f"': 'discard unstaged /w/a.js',
    'for f in a.js; do git restore "$f"; done': 'discard unstaged /w',
    'ls | xargs -n 1 git checkout --': 'discard unstaged /w',
    'find . -exec git restore {} +': 'discard unstaged /w',
    'git --work-tree=/other restore .': 'discard unstaged /other',
    'remit exclusive -- git reset --hard': 'discard tracked /w; rewind HEAD ^HEAD',
    'remit undo --session one --with two': 'overrule one two',
    'remit end one': 'overrule one',
    'git show HEAD:a.js > a.js': 'overwrite all /w/a.js',
    'rm -rf src {a,b}.js': 'discard all /w/src /w/a.js /w/b.js',
    'rm -rf .git': 'discard all /w',
    'cp /tmp/a.js src': 'overwrite all /w/src/a.js',
    'cp -r a/. src': 'overwrite all /w/src/x.js',
    'jq .name a.js > b.js && mv b.js a.js': 'overwrite all /w/b.js',
    'mv src /tmp': 'discard all /w/src',
    'echo | sudo tee a.js': 'overwrite all /w/a.js',
  };
  for (const [line, expected] of Object.entries(taking))
    it(`is found in ${JSON.stringify(line)}`, () => assert.equal(threats(line), expected));

  const inPowerShell = {
    'Remove-Item -Recurse -Force -Path .\\src -ErrorAction Stop': 'discard all /w/src',
    'Copy-Item -Destination src\\a.js -Path b.js': 'overwrite all /w/src/a.js',
    'Set-Content a.js "b.js"': 'overwrite all /w/a.js',
    'cmd /c rd /s /q src': 'discard all /q /w/src',
    'git restore (git diff --name-only)': 'discard unstaged /w',
    'Remove-Item -Path:a.js; New-Item -Force b.js; New-Item c.js': 'discard all /w/a.js; overwrite all /w/b.js',
    'iex "git stash"': 'stash tracked /w',
    'Remove-Item src -Recurse -WhatIf; "x" | Out-File -Append a.js': '',
  };
  for (const [line, expected] of Object.entries(inPowerShell))
    it(`is found in PowerShell's ${JSON.stringify(line)}`, () => assert.equal(threats(line, 'powershell'), expected));

  const harmless = [
    'git stash list',
    'git stash apply',
    'git stash --help',
    'git checkout main',
    'git clean -nd',
    'git add --dry-run -A',
    'git add -p',
    'git pull --rebase',
    'git constructor',
    'GIT_INDEX_FILE=/tmp/index git add -A',
    'mkdir try && cd try && git init && git add -A && git stash',
    'git clone https://example.com/lib.git && cd lib && git reset --hard',
    'remit exclusive -- git pull --rebase --autostash',
    'rm src; rm -rf "$TARGET" > "$LOG"',
    'echo a >> a.js; cp -n a.js b.js; tee -a a.js',
    'command -v rm a.js',
  ];
  for (const line of harmless) it(`is nothing in ${JSON.stringify(line)}`, () => assert.equal(threats(line), ''));
});
