import assert from 'node:assert/strict';
import fc from 'fast-check';
import { holdsSecret, maskSecrets } from '../../src/base/text/secrets';
import { markdownBlock, markdownCode, markdownText, oneLine, printable, shellWord } from '../../src/base/text/text';
import { patchedFiles } from '../../src/hosts/hook/patch';
import { RUNS, SEED, SOAK } from '../support/seeded';
import { commandsOf } from '../support/shellLines';

const check = (runs, property) => fc.assert(property, { seed: SEED, numRuns: runs * RUNS });
const textOf = (pieces, maxLength = 30) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));

const SHELL = [...'"\'`$()<>\\#;&| \t\n{}=-a1é', '<<', '<<-', '$(', 'sh -c ', 'eval ', 'cd ', 'env ', '\\\n'];

describe('shell lines', () => {
  it('never throw, and give back the words that were quoted', () => {
    check(
      1000,
      fc.property(textOf(SHELL), (line) => void [commandsOf(line), commandsOf(line, 'powershell')]),
    );
    const words = fc.array(textOf(SHELL, 8).map(oneLine), { maxLength: 4 });
    check(
      500,
      fc.property(words, (args) => {
        const line = ['git', ...args.map(shellWord)].join(' ');
        for (const wrapped of [line, `bash -c ${shellWord(line)}`])
          assert.deepEqual(
            commandsOf(wrapped).map((command) => [command.program, ...command.args]),
            [['git', ...args]],
          );
      }),
    );
  });
});

describe('patch envelopes', () => {
  it('name exactly their files, whatever the lines of a change hold', () => {
    const body = fc.array(
      textOf(['*** ', 'Add File: x', 'Move to: y', 'End Patch', 'Begin Patch', ' ', '\t', '@@', '\r', '\u2028'], 5),
      { maxLength: 3 },
    );
    const file = fc.record({
      kind: fc.constantFrom('Add', 'Update', 'Delete'),
      name: textOf([...'a/.*: é'], 6).map((name) => `a${name}z`),
      body,
    });
    check(
      500,
      fc.property(fc.array(file), fc.constantFrom('\n', '\r\n'), (files, end) => {
        const marks = { Add: ['+'], Update: [' ', '-', '+'], Delete: [] };
        const sections = files.flatMap(({ kind, name, body }) => [
          `*** ${kind} File: ${name}`,
          ...marks[kind].flatMap((mark) => body.map((line) => mark + line)),
        ]);
        const patch = ['*** Begin Patch', ...sections, '*** End Patch'].join(end);
        assert.deepEqual(
          patchedFiles(patch),
          files.map(({ name }) => name),
        );
      }),
    );
  });
});

describe('secrets', () => {
  const BODY = 'a1B2'.repeat(9);
  const tokens = [
    ...['ghp_', 'github_pat_', 'glpat-', 'npm_', 'xoxb-', 'sk-', 'sk-ant-api03-', 'sk_live_', 'hf_', 'AIza'].map(
      (start) => start + BODY,
    ),
    `eyJhbGciOiJI.eyJzdWIiOiIx.${BODY}`,
    ['-----BEGIN RSA', `PRIVATE KEY-----\n${BODY}\n`].join(' '),
  ];
  const introduced = [
    `Authorization: Basic ${BODY}`,
    `set-cookie: id=${BODY}`,
    `https://me:${BODY}@host`,
    `"apiKey": "${BODY}"`,
    `DB_PASSWORD=${BODY}`,
  ];
  const noise = textOf([...' \n"\'=:(,.a-', 'token', 'eyJ', '://', 'Bearer ']);

  it('are masked wherever they stand', () => {
    check(
      1000,
      fc.property(noise, fc.constantFrom(...tokens, ...introduced), noise, (before, secret, after) => {
        const text = `${before} ${secret} ${after}`;
        assert.ok(!maskSecrets(text).includes(BODY.slice(0, 12)));
        if (tokens.includes(secret)) assert.ok(holdsSecret(text));
      }),
    );
  });
});

describe('very long text', () => {
  // A reader whose time grows with the square of the length would need many minutes, and so overrun any time limit.
  const flood = (unit) => unit.repeat((SOAK ? 2e6 : 3e5) / unit.length);

  const readers = {
    secrets: [
      (text) => [maskSecrets(text), holdsSecret(text)],
      ['eyJ-', 'sk-', 'token', 'token="', "token='", '://a:', 'bearer ', 'cookie ', '-----BEGIN ', 'ghp_'],
    ],
    text: [
      (text) => [printable, markdownText, markdownCode, markdownBlock].map((read) => read(text)),
      ['\x1b[', '\x1b]', '`', '1', '1.', ' '],
    ],
    shell: [
      commandsOf,
      [
        '$(',
        '"',
        '<',
        '<<a\n',
        '<<a ',
        'cd a;',
        'pushd a&&',
        '/',
        'a=',
        'a=$a$a;',
        ' ',
        '\\\n',
        '${',
        '`',
        '((',
        '{a,',
        '[',
        'env ',
        "$'\\",
      ],
    ],
    powershell: [(text) => commandsOf(text, 'powershell'), ['$(', "''", '<#', "@'\n", '$a=', '(', '`']],
    patch: [(text) => patchedFiles(`*** Begin Patch\n${text}`), [' ', '\n', '*** Add File:']],
  };
  for (const [name, [read, units]] of Object.entries(readers))
    it(`is read to its end as ${name}`, () =>
      units.forEach((unit) => assert.doesNotThrow(() => read(flood(unit)), JSON.stringify(unit))));
});
