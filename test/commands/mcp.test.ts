import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { isAlive } from '../../src/base/files/files';
import { claimInWorktree } from '../../src/features/worktrees/start';
import { WRITING_TOOLS } from '../../src/hosts/cli/servers';
import { as, project } from '../support/gate';
import { bookshop, CLI, contract, folderAt, repository, until } from '../support/repos';
import { conversation } from '../support/sessions';
import { PATH_WITHOUT_REMIT, runWithoutRemit } from '../support/shell';

describe('remit mcp', () => {
  const clients = [];
  afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

  async function connect(repo, { command = process.execPath, args = [CLI, 'mcp'] } = {}) {
    const client = new Client({ name: 'claude-code', version: '1' });
    clients.push(client);
    const env = { ...process.env, PATH: PATH_WITHOUT_REMIT };
    await client.connect(new StdioClientTransport({ command, args, env, cwd: repo.root }));
    async function call(name, input = {}) {
      const { structuredContent, content, isError } = await client.callTool({ name, arguments: input });
      return { ...structuredContent, text: content[0].text, isError };
    }
    return { client, call };
  }

  it('cuts a long list short and counts the rest, unless each item was asked for', async () => {
    const paths = Array.from({ length: 130 }, (_, n) => `src/cart/${n}.js`);
    const { call } = await connect(bookshop().write(Object.fromEntries(paths.map((file) => [file, '']))));
    await call('claim', { task: 'cart-model', dirty: 'keep' });
    const { artifacts, artifactCount, message } = await call('deliver', { task: 'cart-model' });
    assert.deepEqual([artifacts.length, artifactCount], [100, 130]);
    assert.match(message, /"artifacts" .* and 30 more/);
    assert.equal((await call('who', { paths })).files.length, 130);
  });

  it("shows, commits and undoes a session's lines, and asks for its name only among several of its kind", async () => {
    const repo = repository({ 'a.txt': '1\n2\n' });
    const { call } = await connect(repo);
    await conversation(repo, 'first').replace('a.txt', '1', 'one');
    assert.match((await call('diff')).patch, /^\+one$/m);
    await conversation(repo, 'second').replace('a.txt', '2', 'two');
    assert.deepEqual((await call('commit', { message: 'Mine' })).sessions.sort(), ['claude-1', 'claude-2']);
    assert.equal(
      (await call('commit', { message: 'Mine', session: 'claude-1' })).commit,
      repo.git('rev-parse', 'HEAD'),
    );
    assert.deepEqual((await call('undo', { session: 'claude-2' })).undone, ['a.txt']);
    assert.deepEqual([repo.read('a.txt'), (await call('status')).sessions], ['one\n2\n', []]);
  });

  it('takes a task through claim, refusal and delivery, started as install registers it', async () => {
    const repo = bookshop({ '.remit/tasks/rival.json': contract({ exclusivePaths: ['src/cart/*.js'] }) });
    repo.remit('install claude');
    const { call } = await connect(repo.commit(), JSON.parse(repo.read('.mcp.json')).mcpServers.remit);
    const task = 'cart-model';

    const claimed = await call('claim', { task });
    assert.deepEqual([claimed.isError, claimed.claim.agent], [false, 'claude']);
    assert.match(claimed.text, new RegExp(`^Claim id: ${claimed.claim.id}$`, 'm'));

    const rival = await call('claim', { task: 'rival' });
    assert.deepEqual([rival.isError, rival.reasons], [true, ['exclusive_path_already_claimed']]);
    assert.match(rival.text, /cart-model/);
    const { files } = await call('who', { task, paths: ['src/cart/a.js', 'src/search/search.js', 'docs/progress.md'] });
    assert.deepEqual(
      files.map(({ verdict }) => verdict),
      ['ok', 'foreign', 'shared'],
    );

    const progress = repo.read('docs/progress.md');
    await call('propose', { task, path: 'docs/progress.md', content: `${progress}- cart\n` });
    await call('decide', { task, choice: 'Round down', rejected: ['Round up'] });
    assert.equal(repo.read('docs/progress.md'), progress);

    const cart = repo.read('src/cart/cart.js');
    repo.write({ 'src/cart/cart.js': `${cart}throw new Error('broken cart');` });
    const failed = await call('deliver', { task });
    assert.deepEqual([failed.isError, failed.claim.state], [true, 'active']);
    assert.match(failed.text, /broken cart/);

    repo.write({ 'src/cart/cart.js': `${cart}// Rounds down.\n` });
    const delivered = await call('deliver', { task, summary: 'Rounds down' });
    assert.deepEqual([delivered.isError, delivered.claim.state], [false, 'delivered']);
    const delivery = JSON.parse(fs.readFileSync(path.join(delivered.package, 'delivery.json'), 'utf8'));
    assert.deepEqual(
      [delivery.artifacts, delivery.sharedWrites].map((list) => list.map((item) => item.path)),
      [['src/cart/cart.js'], ['docs/progress.md']],
    );
    assert.equal(delivery.decisions[0].choice, 'Round down');
  });

  it('writes, amends, stops, resumes and releases a new task', async () => {
    const repo = repository();
    const { call } = await connect(repo);
    const task = 'gifts';
    const { file } = await call('new_task', { task, exclusivePaths: ['src/gifts/'], run: ['node -e 0'] });
    const { claim } = await call('claim', { task });
    repo.write({ [file]: repo.read(file).replace('src/gifts/', 'lib/') });
    assert.deepEqual((await call('amend', { task })).claim.exclusivePaths, ['lib/']);
    assert.equal((await call('stop', { task, reason: 'input-drift: euros' })).claim.stopCondition, 'input-drift');
    assert.match((await call('resume', { task })).text, new RegExp(`Claim id: ${claim.id}`));
    await call('release', { task });
    const status = await call('status');
    assert.deepEqual([status.claims, status.tasks.map((open) => open.task)], [[], [task]]);
  });

  it('refuses an agent whose claim was taken over', async () => {
    const repo = bookshop();
    const { call } = await connect(repo);
    await call('claim', { task: 'search' });
    repo.remit('claim search --take-over --owner bob');
    for (const tool of ['release', 'resume', 'deliver']) {
      assert.equal((await call(tool, { task: 'search' })).error.code, 'claim_taken_over');
    }
  });

  it('brings back a worktree that is gone, and widens the claim there', async () => {
    const repo = project();
    const { worktree } = await claimInWorktree(await as(repo), 'a');
    folderAt(worktree.path).write({ 'a/new.txt': 'new\n' }).commit();
    repo.git('worktree', 'remove', worktree.path);
    const { call } = await connect(repo);
    for (const tool of ['status', 'claim', 'amend', 'deliver'])
      assert.match((await call(tool, { task: 'a' })).message, /is gone. Run "remit resume --task a"/);
    assert.ok((await call('resume', { task: 'a' })).message.includes(`Work in ${worktree.path}.`));
    assert.deepEqual((await call('amend', { task: 'a', paths: ['b'] })).claim.exclusivePaths, ['a/', 'b/']);
    assert.match((await call('deliver', { task: 'a' })).text, /a\/new.txt/);
  });

  it('works in another worktree of its repository, and in no other repository', async () => {
    const repo = bookshop();
    const tree = repo.worktree('search');
    const { call } = await connect({ root: repo.path('docs') });
    assert.equal((await call('claim', { task: 'search', directory: tree.root })).claim.worktree, tree.root);
    assert.equal((await call('who', { paths: ['src/search/new.js'] })).files[0].task, 'search');
    assert.equal((await call('who', { paths: ['src/search/new.js'], task: 'search' })).files[0].verdict, 'ok');
    tree.write({ 'src/search/new.js': '' });
    assert.equal((await call('deliver', { task: 'search' })).artifacts[0].path, 'src/search/new.js');
    assert.equal((await call('status', { directory: bookshop().root })).error.code, 'path_outside_repository');
  });

  it('answers bad arguments with their cause, and asks every tool that writes for its task', async () => {
    const { call, client } = await connect(bookshop());
    assert.match((await call('stop', { task: 'search' })).text, /reason/);
    assert.match((await call('claim', { task: 'search', takeOver: true })).text, /takeOver/);
    assert.equal((await call('deliver', { task: 'search' })).error.code, 'task_not_claimed');
    const { tools } = await client.listTools();
    for (const name of ['new_task', 'claim', 'resume', 'amend', 'propose', 'decide', 'deliver', 'stop', 'release']) {
      const { inputSchema, annotations } = tools.find((tool) => tool.name === name);
      assert.ok(inputSchema.required.includes('task') && !annotations.readOnlyHint, name);
    }
    // It can put the file back as it was committed.
    assert.equal(tools.find(({ name }) => name === 'propose').annotations.destructiveHint, true);
  });

  it('ends a running check when its client goes away', async () => {
    const run = `node -e "fs.writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)"`;
    const repo = repository({ '.remit/tasks/slow.json': contract({ exclusivePaths: ['a/'], acceptance: [{ run }] }) });
    const { call, client } = await connect(repo);
    await call('claim', { task: 'slow' });
    const delivering = assert.rejects(call('deliver', { task: 'slow' }));
    const pid = await until(() => Number(repo.read('pid')));
    await client.close();
    await delivering;
    await until(() => !isAlive(pid));
  });

  it('has just the writing tools that the commands name', async () => {
    const { client } = await connect(bookshop());
    const writing = (await client.listTools()).tools.filter(({ annotations }) => !annotations.readOnlyHint);
    assert.deepEqual(writing.map(({ name }) => name).sort(), WRITING_TOOLS.toSorted());
  });

  it('is named by write commands where .git is read-only, while read commands work', function () {
    const repo = bookshop();
    repo.remit('claim search');
    const mount = 'mount --bind .git .git && mount -o remount,bind,ro .git && exec "$@"';
    const sandboxed = (...command) => runWithoutRemit(repo, ['unshare', '-rm', 'sh', '-c', mount, 'sh', ...command]);
    if (sandboxed('true').code !== 0) {
      console.warn('      Skipped: this system cannot make a read-only mount in a private namespace.');
      this.skip();
    }
    const remit = (args) => sandboxed(process.execPath, CLI, ...args.split(' '));
    for (const args of [
      'status',
      'who docs/api.md',
      'check notes.txt',
      'check --staged',
      'preflight cart-model',
      'log',
    ]) {
      assert.equal(remit(args).code, 0, args);
    }
    for (const args of ['claim cart-model', 'resume', 'propose docs/progress.md --note x', 'deliver', 'release']) {
      const { code, stderr } = remit(args);
      assert.match(stderr, new RegExp(`use the "${args.split(' ')[0]}" tool`));
      assert.equal(code, 3);
    }
  });
});
