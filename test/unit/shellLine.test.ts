import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { UNREAD, windowsPath } from '../../src/base/text/shell/command';
import { shellCommands } from '../../src/base/text/shell/line';
import { tempDir } from '../support/repos';
import { RUNS, SEED } from '../support/seeded';
import { commandsOf } from '../support/shellLines';

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** Lines in which every command runs once and succeeds. */
function lines(root) {
  const text = fc.string({
    unit: fc.constantFrom(...'a -$`"\'\\;&|()<>#*{},~=\n', 'probe x', '$(probe y)'),
    maxLength: 5,
  });
  const piece = fc.oneof(
    fc.constantFrom(
      'a',
      '-f',
      'x=1',
      'b#c',

      '{}',
      '$v.',
      '"$v"',
      '${v}',
      '"${v:-none}"',
      '""',
      '"$PWD"',
      '"$(pwd)"',
      "$'a\\n\\''",
      '\\\nz',
    ),
    text.map(quote),
    text.map((inner) => `"${inner.replace(/["$`\\]/g, '\\$&')}"`),
    text.map((inner) => `e${inner.replaceAll('\n', '').replace(/\W/g, '\\$&')}`),
    fc.constantFrom(
      '"$(probe in)"',
      '"`probe tick`"',
      '"$(probe "(" \')\'; probe two)"',
      '"$(case a in a) probe arm;; esac)"',
    ),
  );
  const joined = fc.array(piece, { minLength: 1, maxLength: 2 }).map((pieces) => pieces.join(''));
  const word = fc.oneof(joined, joined, fc.constantFrom('x{a,b}', '{a,"b,c"}"{d,e}"'));
  const wrapper = fc.constantFrom(
    '',
    '',
    '',
    'A=1 ',
    'env -u X B="1 2" ',
    'command ',
    'timeout -s KILL 9 ',
    'nice -n 1 ',
    `env -C ${root}/a `,
  );
  const streams = fc.constantFrom('', '', ' >/dev/null', ' 2>&1', ' &>/dev/null </dev/null', ' <<<"probe no"');
  const simple = fc
    .tuple(wrapper, fc.constantFrom('probe', '\\probe', "'pro'be"), fc.array(word, { maxLength: 3 }), streams)
    .map(([before, name, args, after]) => before + [name, ...args].join(' ') + after);
  const folder = fc.constantFrom(`${root}/a`, `"${root}/b c"`, root);
  const { list } = fc.letrec((tie) => ({
    command: fc.oneof(
      { maxDepth: 2, withCrossShrink: true },
      simple,
      simple,
      folder.map((to) => `cd ${to}`),
      folder.map((to) => `cd ${to} | probe piped`),
      fc.constantFrom('cd ..', 'cd - >/dev/null', 'v="two words"', 'v=one', '[[ b > a ]] && (( 2 > 1 ))'),
      fc.tuple(simple, simple).map((both) => both.join(' | ')),
      fc.constantFrom(
        "{ probe doc <<'END'\nprobe no $(probe no) it's\n END\nEND\n}",
        '{ probe doc <<-END | probe next\n\tprobe no \\$(probe no) $(probe yes) probe no "\n\tEND\n}',
        '{ probe said # probe no; $(probe no) "\n}',
        "{ bash <<'END'\nprobe script\nEND\n}",
      ),
      fc.tuple(folder, tie('list')).map(([to, inner]) => `{ pushd ${to} >/dev/null; ${inner}; popd >/dev/null; }`),
      fc
        .tuple(
          fc.constantFrom(
            (inner) => `( ${inner} )`,
            (inner) => `if probe test; then ${inner}; fi`,
            (inner) => `for each in one; do ${inner}; done`,
            (inner) => `case x in x|y) ${inner};; z) ;; esac`,
            (inner) => `bash -ec ${quote(inner)}`,
            (inner) => `eval ${quote(inner)}`,
          ),
          tie('list'),
        )
        .map(([around, inner]) => around(inner)),
    ),
    list: fc
      .tuple(fc.array(tie('command'), { minLength: 1, maxLength: 3 }), fc.constantFrom('; ', ' && ', '\n'))
      .map(([all, between]) => all.join(between)),
  }));
  return list.map((line) => `cd ${root} && export v=start && ${line}`);
}

describe('a shell line', () => {
  it('starts the programs that bash starts, with the same arguments and in the same folders', function () {
    if (process.platform === 'win32') this.skip();
    const root = tempDir();
    for (const folder of ['a', 'b c', 'bin']) fs.mkdirSync(path.join(root, folder));
    const log = path.join(root, 'log');
    fs.writeFileSync(
      path.join(root, 'bin/probe'),
      `#!/bin/sh\nline=$(printf '%s\\1' "$(pwd -P)" "$@"); printf '%s\\2' "$line" >>${log}\n`,
      { mode: 0o755 },
    );
    const env = { PATH: `${root}/bin:${process.env.PATH}` };
    fc.assert(
      fc.property(lines(root), (line) => {
        fs.writeFileSync(log, '');
        execFileSync('bash', ['-c', line], { cwd: root, env, stdio: 'ignore' });
        const started = fs.readFileSync(log, 'utf8').split('\x02').slice(0, -1);
        // A probe prints nothing, so what could not be read was empty.
        const read = commandsOf(line, 'posix', root)
          .filter(({ program }) => program === 'probe')
          .map(({ cwd, args }) => `${[cwd, ...args].join('\x01')}\x01`.replaceAll(UNREAD, ''));
        assert.deepEqual(read.sort(), started.sort());
      }),
      { seed: SEED, numRuns: 300 * RUNS },
    );
  });

  const windows = {
    home: 'C:\\Users\\me',
    temporary: 'C:\\Temp',
    resolve: (folder, file) => (file.includes(UNREAD) ? UNREAD : path.win32.resolve(folder, windowsPath(file))),
    rootOf: () => 'C:\\work',
    isFolder: () => true,
  };
  const onWindows = (dialect, line) =>
    shellCommands(line, dialect, 'C:\\work\\src', windows)
      .map(({ cwd, program, args, outputs }) =>
        [`${cwd}>`, program, ...args, ...outputs.map((to) => `>${to.path}`)].join(' ').replaceAll(UNREAD, '?'),
      )
      .join('; ');

  const spellings = [
    ['posix', 'cd /c/work/docs && git stash', 'C:\\work\\docs> git stash'],
    ['posix', 'cd /cygdrive/d && git stash', 'd:\\> git stash'],
    ['posix', 'cd "C:\\work\\a b" && git stash', 'C:\\work\\a b> git stash'],
    ['posix', "pwsh -Command 'git.exe -C C:\\work\\a stash'", 'C:\\work\\src> git -C C:\\work\\a stash'],
    ['powershell', 'Set-Location -Path ..\\docs\\; git restore .\\a.md', 'C:\\work\\docs> git restore .\\a.md'],
    ['powershell', "Push-Location 'D:\\it''s'; Pop-Location; git stash", 'C:\\work\\src> git stash'],
    ['powershell', 'cd $env:USERPROFILE\\shop; git stash', 'C:\\Users\\me\\shop> git stash'],
    [
      'powershell',
      'cd (git rev-parse --show-toplevel); git clean -fd',
      'C:\\work\\src> git rev-parse --show-toplevel; C:\\work> git clean -fd',
    ],
    ['powershell', '$to = "a b"; Remove-Item $to,c\\d 2>$null', 'C:\\work\\src> remove-item a b c\\d >/dev/null'],
    ['powershell', '& "C:\\Program Files\\Git\\bin\\git.exe" `\n stash', 'C:\\work\\src> git stash'],
    ['powershell', 'ls | % { git restore $_ }', 'C:\\work\\src> ls; C:\\work\\src> %; C:\\work\\src> git restore ?'],
    [
      'powershell',
      "git commit -m @'\nnot git stash; 'x'\n'@ <# git clean #>",
      "C:\\work\\src> git commit -m not git stash; 'x'",
    ],
    ['powershell', 'echo "a `"; git stash`" ""b"""', 'C:\\work\\src> echo a "; git stash" "b"'],
  ];
  for (const [dialect, line, expected] of spellings)
    it(`reads ${JSON.stringify(line)} on Windows`, () =>
      assert.equal(onWindows(dialect, line).toLowerCase(), expected.toLowerCase()));

  it('shows a command that comes before any text, however broken', () => {
    const pieces = fc.constantFrom(...'"\'`$()<>\\#;&|{}@ \n\r\u2028a'.split(''), '<<', '$(', 'sh -c ', 'case ');
    const first = (line, dialect) => commandsOf(line, dialect)[0].args.join();
    fc.assert(
      fc.property(
        fc.array(pieces, { maxLength: 40 }),
        fc.constantFrom('posix', 'powershell'),
        (tail, dialect) => first(`git stash\n${tail.join('')}`, dialect) === 'stash',
      ),
      { seed: SEED, numRuns: 3000 * RUNS },
    );
    assert.equal(first(`git stash\n${'$('.repeat(50_000)}`), 'stash');
  });
});
