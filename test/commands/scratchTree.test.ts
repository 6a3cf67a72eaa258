import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { locate } from '../../src/base/git/location';
import { type Scratch, withScratch } from '../../src/base/git/scratchTree';
import { setupReads } from '../../src/core/contracts/rules/lockFiles';
import { cleanUpWorktrees } from '../../src/features/worktrees/cleanup';
import { claimInWorktree } from '../../src/features/worktrees/start';
import { as, assertIntegrates, delivered, gate, globalCheck, project, verdictOf } from '../support/gate';
import { folderAt, repository, tempDir } from '../support/repos';

const FILES = { '.gitignore': 'deps/\ndist/\n.env\n', 'package.json': '{}', 'src/a.txt': 'a', 'src/b.txt': 'b' };
const INSTALLED = { 'deps/one/index.js': '1', 'deps/two/index.js': '2' };
type Folder = ReturnType<typeof folderAt>;

/** Uses the scratch tree on the repository's HEAD, as a gate would. Gives the tree, and whether setup ran. */
async function run(
  repo: Folder,
  check: (tree: Folder, scratch: Scratch) => unknown = () => undefined,
  { command = 'install', install = (tree: Folder): unknown => tree.write(INSTALLED) } = {},
) {
  const content = { tree: repo.git('rev-parse', 'HEAD^{tree}'), parent: 'HEAD' };
  return withScratch(locate(repo.root), content, { command, reads: setupReads(command) }, async (scratch) => {
    const tree = folderAt(scratch.location.root);
    let wasSetUp = false;
    await scratch.setUp(async () => {
      wasSetUp = true;
      return Boolean(await install(tree));
    });
    await check(tree, scratch);
    return { tree, wasSetUp };
  });
}

const contentsOf = (tree: Folder) =>
  Object.fromEntries(
    fs
      .readdirSync(tree.root, { recursive: true, encoding: 'utf8' })
      .filter((file) => file !== '.git' && fs.statSync(tree.path(file)).isFile())
      .map((file) => [file.replaceAll(path.sep, '/'), tree.read(file)]),
  );

describe('the scratch tree', () => {
  it('keeps what setup made and nothing that a check did, out of the sight of git', async () => {
    const repo = repository(FILES);
    const first = await run(repo, (tree, { location }) => {
      tree.git('switch', '-c', 'mine');
      tree.git('update-index', '--skip-worktree', 'src/a.txt');
      tree.write({ 'src/a.txt': 'A', 'dist/out.js': '', 'deps/one/cache': '', 'src/new.txt': '' }).remove('src/b.txt');
      fs.writeFileSync(path.join(location.gitDir, 'index.lock'), '');
    });
    assert.doesNotMatch(repo.git('worktree', 'list'), /scratch/);
    const mine = repo.git('rev-parse', 'mine');
    repo.write({ 'src/c.txt': 'c' }).commit();
    const second = await run(repo, (tree) => {
      assert.deepEqual([tree.git('status', '-s'), tree.git('rev-parse', 'HEAD^')], ['', repo.git('rev-parse', 'HEAD')]);
    });
    assert.deepEqual(
      [second.tree.root, second.wasSetUp, repo.git('rev-parse', 'mine')],
      [first.tree.root, false, mine],
    );
    assert.deepEqual(contentsOf(second.tree), { ...FILES, ...INSTALLED, 'src/c.txt': 'c' });
  });

  it('is set up again, from nothing, whenever that may matter', async () => {
    const repo = repository(FILES);
    let { tree } = await run(repo);
    const note = '.git/remit/scratch/remit-tree.json';
    const causes = {
      'a manifest': () => repo.write({ 'package.json': '{ }' }).commit(),
      'a missing file': () => tree.remove('deps/two/index.js'),
      'a changed file': () => tree.write({ 'deps/two/index.js': 'patched' }),
      'another command': () => run(repo, undefined, { command: 'other', install: (at) => at.write({ 'deps/x': '' }) }),
      'a deleted folder': () => tree.remove('.'),
      age: () => repo.write({ [note]: repo.read(note).replace(/"madeAt":\d+/, '"madeAt":1') }),
      'git gc': () => {
        repo.write({ 'src/a.txt': 'lost' }).git('commit', '-qam', 'Lost');
        return run(repo).then(() => {
          for (const line of ['reset -q --hard HEAD^', 'reflog expire --expire=all --all', 'gc -q --prune=now'])
            repo.git(...line.split(' '));
        });
      },
    };
    for (const [name, cause] of Object.entries(causes)) {
      await cause();
      const next = await run(repo);
      ({ tree } = next);
      assert.deepEqual(
        [next.wasSetUp, contentsOf(tree)],
        [true, { ...FILES, ...INSTALLED, 'package.json': '{ }' }],
        name,
      );
    }
  });

  it('keeps no setup that failed, was cancelled or changed a tracked file', async () => {
    const repo = repository(FILES);
    await run(repo, undefined, { install: () => false });
    await assert.rejects(run(repo, undefined, { install: () => Promise.reject(new Error('Cancelled')) }));
    assert.ok((await run(repo, undefined, { install: (tree) => tree.write({ 'src/a.txt': 'patched' }) })).wasSetUp);
    assert.ok((await run(repo)).wasSetUp);
  });

  it('is not shared with a gate at the same moment, nor with a copy of the repository', async () => {
    const repo = repository(FILES);
    await run(repo);
    let inner = repo;
    const outer = await run(repo, async () => ({ tree: inner } = await run(repo)));
    assert.deepEqual([outer.tree.exists('.'), inner.exists('.')], [false, true]);
    const copy = folderAt(tempDir());
    fs.cpSync(repo.root, copy.root, { recursive: true });
    assert.notEqual((await run(copy)).tree.root, inner.root);
    assert.equal((await run(repo)).wasSetUp, false);
  });

  it('is named by a check that fails in it, made anew by --fresh, no fault, and uninstalled', async () => {
    const log = folderAt(tempDir());
    const setup = `node -e "fs.appendFileSync(process.argv[1], process.cwd() + '\\n')" "${log.path('roots')}"`;
    const lock = { path: 'package-lock.json', regenerate: 'exit 1' };
    const repo = await delivered(project({ rules: { ...globalCheck('exit 1'), setup, sharedArtifacts: [lock] } }), 'a');
    const [first, second] = [await gate(repo, 'a'), await gate(repo, 'a')];
    assert.equal(verdictOf(first), 'conflict global_check_failed');
    assert.doesNotMatch(first.findings[0].next, /--fresh/);
    assert.match(second.findings[0].next, /"remit gate a --fresh"/);
    assert.doesNotMatch(repo.remit('integrate a --fresh').stdout, /--fresh/);
    const roots = log.read('roots').trim().split('\n');
    assert.deepEqual(roots.map(fs.existsSync), [false, true]);
    assert.deepEqual(repo.remit('doctor --json').json.findings, []);
    repo.remit('uninstall all --force');
    assert.deepEqual(roots.map(fs.existsSync), [false, false]);
  });

  it('regenerates a lock file before setup, and what needs setup after it', async () => {
    const write = (file, text) => `node -e "fs.writeFileSync('${file}', ${text})"`;
    const copy = (from, to) => write(to, `fs.readFileSync('${from}')`);
    const sharedArtifacts = [
      { path: 'a/uv.lock', regenerate: copy('a/pyproject.toml', 'a/uv.lock') },
      { path: 'made.txt', regenerate: copy('tool', 'made.txt') },
    ];
    const repo = project({ rules: { sharedArtifacts, setup: copy('a/uv.lock', 'tool') } });
    await assertIntegrates(await delivered(repo, 'a', { 'a/pyproject.toml': 'new' }), 'a');
    assert.deepEqual([repo.read('a/uv.lock'), repo.read('made.txt'), repo.exists('tool')], ['new', 'new', false]);
  });
});

describe('.worktreeinclude', () => {
  const INCLUDE = {
    '.worktreeinclude': '.env\n*.key\n!old.key\n',
    '.gitignore': '.env\nnode_modules/\nkeys/\ndeps/\n',
  };
  const LOCAL = { '.env': 'A=1', 'keys/a.key': 'a', 'keys/old.key': '', 'open.key': '', 'node_modules/x/.env': '' };

  it('brings ignored files into the scratch tree as they are at each run, and through no link', async () => {
    const repo = repository(INCLUDE).write(LOCAL);
    const first = await run(repo, undefined, { install: (tree) => tree.write({ 'deps/seen': tree.read('.env') }) });
    assert.deepEqual(contentsOf(first.tree), { ...INCLUDE, '.env': 'A=1', 'keys/a.key': 'a', 'deps/seen': 'A=1' });
    repo.write({ '.env': 'A=2' }).remove('keys/a.key');
    assert.deepEqual(contentsOf((await run(repo)).tree), { ...INCLUDE, '.env': 'A=2', 'deps/seen': 'A=1' });

    if (process.platform === 'win32') return;
    const [side, outside] = [repo.write(LOCAL).worktree('side'), tempDir()];
    fs.symlinkSync(outside, side.path('keys'));
    const { tree } = await run(side.write({ '.gitignore': '' }).commit());
    assert.deepEqual([tree.exists('.env'), fs.readdirSync(outside)], [false, []]);
  });

  it('brings them into a task worktree, which only a touched copy keeps from cleanup', async () => {
    const repo = project({ files: INCLUDE }).write(LOCAL);
    const worktree = folderAt((await claimInWorktree(await as(repo), 'a')).worktree!.path);
    assert.deepEqual(Object.keys(LOCAL).filter(worktree.exists), ['.env', 'keys/a.key']);
    worktree.remit('release');
    const obstacle = async () => (await cleanUpWorktrees(await as(repo), { dryRun: true }))[0].kept?.files;
    assert.equal(await obstacle(), undefined);
    worktree.append('.env', 'B=2');
    assert.deepEqual(await obstacle(), ['.env']);
  });
});
