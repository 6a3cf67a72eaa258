import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isAlive } from '../../src/base/files/files';
import { linuxProcess } from '../../src/base/processes/liveness';
import { contract, repository, tempDir, until } from '../support/repos';
import { SOAK } from '../support/seeded';

const MEMORY_CAP = { NODE_OPTIONS: '--max-old-space-size=128' };
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const onPosix = process.platform === 'win32' ? describe.skip : describe;

/** A task that owns everything, claimed in a worktree of its own. */
function begun(files = {}, prepare = (repo) => repo, run = 'exit 0') {
  const repo = repository({
    '.remit/tasks/a.json': contract({ exclusivePaths: ['**'], acceptance: [{ run }] }),
    ...files,
  });
  prepare(repo);
  const side = repo.worktree('side');
  assert.equal(side.remit('claim a').code, 0);
  return { repo, side };
}

/** The package's tree is the one that git would commit, its patch makes that tree, and the gate lands it. */
function assertTravels({ repo, side }) {
  const out = tempDir();
  const { json, stdout } = side.remit(['deliver', '--json', '--out', out], { env: MEMORY_CAP });
  assert.ok(json.tree, stdout);
  side.git('add', '-A');
  assert.equal(side.git('diff', '--cached', '--raw', json.tree), '');

  const clean = repo.worktree('clean');
  clean.git('apply', '--cached', '--whitespace=nowarn', path.join(out, 'changes.patch'));
  assert.equal(clean.git('write-tree'), json.tree);
  if (json.secrets.length > 0) return json;

  const integrated = repo.remit('integrate a --json', { env: MEMORY_CAP });
  assert.equal(integrated.code, 0, integrated.stdout);
  assert.equal(repo.git('diff', '--name-only', json.tree, 'HEAD'), '.remit/done/a.md');
  assert.equal(repo.git('status', '--porcelain', '--ignore-submodules'), '');
  return json;
}

onPosix('an odd delivery', () => {
  it('holds binaries, links, modes, line ends, LFS pointers and any name', () => {
    const old = ['mode.sh', 'to-link', 'to-folder', 'to-file/inner', 'folder-to-link/inner', 'crlf.txt', 'Case.txt'];
    const trees = begun(Object.fromEntries(old.map((file) => [file, `${file}\r\n`])));
    const { side } = trees;
    for (const file of ['to-link', 'to-folder', 'to-file', 'folder-to-link']) side.remove(file);
    const names = [
      'a b',
      ' lead',
      'trail ',
      '"q\'',
      'new\nline',
      'tab\t',
      '-rf',
      '--help',
      '*',
      ':(top)x',
      'é日本',
      '$(x)',
      'a\\b',
    ];
    side.write({
      ...Object.fromEntries(names.map((name) => [name, name])),
      'binary.bin': randomBytes(5000),
      'latin1.txt': Buffer.from('caf\xe9\n', 'latin1'),
      'crlf.txt': 'one\r\ntwo\nthree\r',
      'to-folder/inner': '',
      'to-file': 'file',
      'model.lfs': `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12345\n`,
    });
    fs.chmodSync(side.path('mode.sh'), 0o755);
    fs.renameSync(side.path('Case.txt'), side.path('case.txt'));
    for (const [link, target] of Object.entries({
      'to-link': 'mode.sh',
      dangling: '../nowhere',
      'folder-to-link': 'to-folder',
    }))
      fs.symlinkSync(target, side.path(link));
    const paths = assertTravels(trees).artifacts.map((artifact) => artifact.path);
    assert.deepEqual(
      names.filter((name) => !paths.includes(name)),
      [],
    );
  });

  it('goes through filters and autocrlf as a commit would, and keeps a mode that only the index has', () => {
    const trees = begun({ '.gitattributes': '*.big filter=pointer\n', 'run.sh': 'run' }, (repo) => {
      const settings = {
        'core.autocrlf': 'true',
        'core.fileMode': 'false',
        'filter.pointer.clean': 'tr a-z A-Z',
        'filter.pointer.smudge': 'tr A-Z a-z',
        'diff.noprefix': 'true',
        'color.ui': 'always',
      };
      for (const setting of Object.entries(settings)) repo.git('config', ...setting);
    });
    trees.side
      .write({ 'text.txt': 'one\r\ntwo\r\n', 'data.big': 'content' })
      .git('update-index', '--chmod=+x', 'run.sh');
    assert.equal(assertTravels(trees).artifacts.length, 3);
    assert.deepEqual([trees.repo.read('data.big'), trees.repo.git('show', 'HEAD:data.big')], ['content', 'CONTENT']);
  });

  it('adds and moves submodules', () => {
    const library = repository({ 'lib.txt': '1' });
    const submodule = (tree, ...args) => tree.git('-c', 'protocol.file.allow=always', 'submodule', '-q', ...args);
    const trees = begun({}, (repo) => (submodule(repo, 'add', library.root, 'moved'), repo.commit()));
    library.write({ 'lib.txt': '2' }).commit();
    submodule(trees.side, 'update', '--init', '--remote');
    submodule(trees.side, 'add', library.root, 'added');
    assert.deepEqual(
      assertTravels(trees).artifacts.map((artifact) => artifact.path),
      ['.gitmodules', 'added', 'moved'],
    );
  });

  it('deletes nothing that a sparse checkout leaves out', () => {
    const trees = begun({ 'in/a.txt': 'a', 'out/b.txt': 'b', 'out/c.txt': 'c' });
    trees.side.write({ 'out/b.txt': 'committed' }).commit();
    for (const tree of Object.values(trees)) tree.git('sparse-checkout', 'set', '--sparse-index', 'in', '.remit');
    trees.side.write({ 'in/a.txt': 'dirty' });
    assert.deepEqual(
      assertTravels(trees).artifacts.map((artifact) => artifact.path),
      ['in/a.txt', 'out/b.txt'],
    );
  });

  const megabytes = SOAK ? 200 : 2;
  it(`holds a file of ${megabytes} MB, in a heap of 128 MB`, () => {
    const trees = begun();
    trees.side.write({ 'large.bin': randomBytes(megabytes << 20) });
    assertTravels(trees);
  });

  it('flags a secret by file and line, whatever stands before it', () => {
    const trees = begun();
    trees.side.write({
      'a.txt': `${'x'.repeat(99)}\n`.repeat(SOAK ? 400_000 : 20_000),
      'b "\n\x01.txt': `one\rdiff --git a/x b/x\n++ b/other\ntwo\r${TOKEN}\n`,
      'c.js': 'const url = process.env.npm_config_registry_url_of_the_mirror; // sk-learn-is-a-long-package-name\n',
    });
    assert.deepEqual(assertTravels(trees).secrets, [{ path: 'b "\n\x01.txt', line: 3 }]);
  });

  it('refuses a name that is not UTF-8, and does not leave it out in silence', function () {
    if (process.platform !== 'linux') this.skip();
    const { side } = begun();
    fs.writeFileSync(Buffer.concat([Buffer.from(side.path('caf')), Buffer.from([0xe9])]), 'text');
    assert.equal(side.remit('deliver --json').json.error?.code, 'name_not_utf8');
  });
});

onPosix('a check', () => {
  const withCheck = (run, integration = '') => begun({ '.remit/integration.yaml': integration }, undefined, run).side;
  const resultOf = (side) => side.remit('deliver --json', { env: MEMORY_CAP }).json.verification[0];
  const hasEnded = (pid) => !isAlive(pid) || linuxProcess(pid)?.ended;

  it('that hangs and ignores signals is ended at its limit, with its children', async () => {
    const side = withCheck('trap "" TERM INT; sleep 600 & echo $!; wait', 'checkTimeoutMinutes: 0.02\n');
    const { outcome, note, output } = resultOf(side);
    assert.deepEqual([outcome, note], ['failed', 'ended at its time limit of 1 s']);
    await until(() => hasEnded(parseInt(output)));
  });

  it('that reads its input gets none, and what it leaves running is ended', async () => {
    const { outcome, output } = resultOf(withCheck('cat; sleep 600 & echo $!'));
    assert.equal(outcome, 'passed');
    await until(() => hasEnded(parseInt(output)));
  });

  it('ends when Remit is killed', async () => {
    const side = withCheck('sleep 600 & echo $! > pid; wait');
    const { child } = side.start('deliver');
    const pid = await until(() => parseInt(side.read('pid')));
    child.kill('SIGKILL');
    await until(() => hasEnded(pid));
  });

  const megabytes = SOAK ? 1024 : 64;
  it(`that prints ${megabytes} MB leaves the end of it`, () => {
    const { outcome, output } = resultOf(withCheck(`head -c ${megabytes << 20} /dev/zero; printf '\\nthe end\\n'`));
    assert.deepEqual([outcome, output], ['passed', 'the end\n']);
  });
});
