import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { commandsOf } from '../support/shellLines';
import { contract, folderAt, repository, tempDir } from '../support/repos';

const ID = '../../../x [x](command:quit) $(touch ran) `touch ran` <script>';
const HOSTILE = `${ID}\u202e\x1b]0;title\x07\x1b[2J\r\nRemit-Owner: forged\n# Forged`;
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function assertStaysText(markdown) {
  const prose = markdown.replace(/^---\n[^]*?\n---\n/, '').replace(/\\.|(`+)[^]*?(?<!`)\1(?!`)/g, '');
  assert.doesNotMatch(prose, /<script|\[x\]\(|^# Forged/m);
}

describe("other people's text", () => {
  it('stays text from the claim to the commit, and chooses no path', () => {
    const around = folderAt(tempDir());
    const source = repository({
      '.remit/tasks/a.json': contract({
        id: ID,
        title: HOSTILE,
        owner: HOSTILE,
        exclusivePaths: ['a/'],
        acceptance: [{ run: 'node print.js' }],
      }),
      'print.js': `console.log(${JSON.stringify(`\`\`\`\n${HOSTILE}\n${TOKEN}\nCookie: id=crumb`)}, process.env.MY_SECRET); process.exitCode = Number(process.env.FAIL ?? 0);`,
    });
    const repo = folderAt(around.path('one/two/three/repo'));
    fs.cpSync(source.root, repo.root, { recursive: true });
    const env = { MY_SECRET: 'from-the-environment' };
    const outputs = [];
    const remit = (code, args, more = {}) => {
      const result = repo.remit(args, { env: { ...env, ...more } });
      assert.equal(result.code, code, result.stdout + result.stderr);
      outputs.push(result.stdout, result.stderr);
    };

    remit(0, ['claim', ID]);
    remit(1, ['claim', ID]);
    repo.write({ [process.platform === 'win32' ? 'a/[x](y)' : 'a/[x](command:quit) <script>\x1b[2J\n# Forged']: '' });
    remit(0, ['decide', HOSTILE, '--evidence', HOSTILE]);
    remit(0, ['stop', '--reason', HOSTILE]);
    remit(0, ['status']);
    remit(0, ['who', 'a/x']);
    remit(0, ['resume']);
    remit(0, ['handoff', '--to', HOSTILE, '--next', HOSTILE]);
    remit(0, ['handoff', 'reject', ID, '--reason', HOSTILE]);
    remit(1, ['deliver', '--summary', HOSTILE, '--uncovered', HOSTILE], { FAIL: '1' });
    remit(0, ['deliver', '--summary', HOSTILE]);
    remit(0, ['integrate', ID]);
    remit(0, ['log']);

    const packages = fs.readdirSync(repo.path('.git/remit/deliveries')).map((id) => `.git/remit/deliveries/${id}`);
    const [record] = fs.readdirSync(repo.path('.remit/done'));
    const pages = [...packages.map((folder) => `${folder}/DELIVERY.md`), `.remit/done/${record}`].map(repo.read);
    const message = repo.git('log', '-1', '--format=%B');
    pages.forEach(assertStaysText);
    // eslint-disable-next-line no-control-regex -- These are what must not get through.
    for (const text of [...outputs, ...pages, message]) assert.doesNotMatch(text, /[\x00-\x08\x0b-\x1f\u202e]/);
    for (const text of [...outputs, ...pages, ...packages.map((folder) => repo.read(`${folder}/delivery.json`))])
      assert.doesNotMatch(text, new RegExp(`${TOKEN}|crumb|${env.MY_SECRET}`));
    assert.equal(message.match(/^Remit-Owner:/gm).length, 1);

    const outside = fs
      .readdirSync(around.root, { recursive: true })
      .filter((file) => !around.path(file).startsWith(repo.root));
    assert.deepEqual(
      outside.map((file) => path.basename(file)),
      ['one', 'two', 'three'],
    );
    assert.equal(repo.git('status', '--porcelain'), '');
    assert.equal(repo.exists('ran'), false);
  });
});

describe('the log of a CI job', () => {
  it('gets no workflow command from an id, a summary or the output of a check', () => {
    const id = '::error::x ##[group]y ##vso[task.complete]z';
    const repo = repository({
      '.remit/tasks/a.json': contract({ id, exclusivePaths: ['a/'], acceptance: [{ run: 'node print.js' }] }),
      'print.js': "console.log('ok\\n  ::stop-commands::x'); process.exitCode = 1;",
    });
    const steps = [['claim', id], ['claim', id], ['status'], ['deliver'], ['gate', id], ['gate', 'x\n::error::y']];
    for (const args of [...steps, ['status', '--json']]) {
      const { stdout, stderr } = repo.remit(args);
      assert.match(stdout + stderr, /error/);
      assert.doesNotMatch(stdout + stderr, /^\s*::|##\w*\[/m);
    }
    assert.equal(repo.remit('status --json').json.claims[0].task, id);
  });
});

describe('a table', () => {
  it('lines up after wide and combining characters', () => {
    const rows = repository().remit(['who', 'abcdef', '日本語', 'q\u0301']).stdout.split('\n');
    assert.deepEqual(
      rows.slice(0, 3).map((row) => / +/.exec(row)[0].length),
      [2, 2, 7],
    );
  });
});

describe('a suggested command', () => {
  for (const id of ['-fix', '-Cart', "it's ##[x]"]) {
    it(`works as printed for the id ${id}`, () => {
      const repo = repository({ 'a/file.txt': 'a\n' });
      const follow = ({ stdout, stderr }, name) => {
        const [, line] = new RegExp(`"(remit ${name} [^"]*)"`).exec(stdout + stderr);
        const result = repo.remit([...commandsOf(line)[0].args]);
        assert.equal(result.code, 0, line + result.stdout + result.stderr);
        return result;
      };
      const written = repo.remit(['new', '--run', 'exit 0', '--', id, 'a/']);
      repo.commit();
      follow(written, 'claim');
      const taken = repo.remit(['claim', '--', id]);
      assert.match(follow(taken, 'resume').stdout, /Claim id/);
      follow(taken, 'claim');
      repo.write({ 'a/file.txt': 'changed\n' }).remit('deliver');
      follow(repo.remit(['gate', '--', id]), 'integrate');
      assert.match(follow(repo.remit(['gate', '--', id]), 'log').stdout, /integrated/);
    });
  }
});

describe('a large CODEOWNERS file', () => {
  const ownerIn = (repo) =>
    repo.remit('who d5/a.x5 --json', { env: { NODE_OPTIONS: '--max-old-space-size=128' } }).json[0].owner;

  it('is read in a heap of 128 MB', () => {
    for (const rule of [(n) => `/d${n}/*.x${n} @o${n}`, (n) => `*x${n} @o${n}`]) {
      const CODEOWNERS = Array.from({ length: 110_000 }, (_, n) => rule(n)).join('\n');
      assert.equal(ownerIn(repository().write({ CODEOWNERS })), '@o5');
    }
  });

  it('is not read when it is past the limit', () => {
    const repo = repository().write({ CODEOWNERS: '* @all\n' });
    fs.truncateSync(repo.path('CODEOWNERS'), 600 << 20);
    assert.equal(ownerIn(repo), null);
  });
});

describe('contracts past the limits', () => {
  it('are refused one by one in a heap of 128 MB, and the others still load', () => {
    const laughs = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}, *k${n}]`);
    const files = {
      'aliases.yaml': `k0: &k0 [a]\n${laughs.join('\n')}\nexclusivePaths: *k30\n`,
      'braces.json': contract({ exclusivePaths: ['{a,b}'.repeat(60)] }),
      'deep.json': '['.repeat(400_000),
      'deep.yaml': `exclusivePaths: ${'['.repeat(400_000)}`,
      'large.yaml': `title: ${'x'.repeat(2 << 20)}`,
      'stars.json': contract({ exclusivePaths: ['*a'.repeat(1000)] }),
      'tokens.yaml': `exclusivePaths: [${'a,'.repeat(400_000)}]`,
    };
    const tasks = Object.entries(files).map(([name, text]) => [`.remit/tasks/${name}`, text]);
    const repo = repository({
      ...Object.fromEntries(tasks),
      '.remit/tasks/good.json': contract({ exclusivePaths: ['a/'] }),
    });
    const env = { NODE_OPTIONS: '--max-old-space-size=128' };
    const refused = repo.remit('status --json', { env }).json.problems.filter(({ severity }) => severity === 'error');
    assert.deepEqual([...new Set(refused.map(({ file }) => path.basename(file)))].sort(), Object.keys(files));
    assert.equal(repo.remit('claim good', { env }).code, 0);
  });
});
