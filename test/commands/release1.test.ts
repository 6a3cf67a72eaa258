// The first release made test/fixtures/release1, through test/support/release1/record.ts. A program written against it
// must keep working, and what it stored must open whole, so never record from a later build to mend this test.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { agentIn } from '../support/agents';
import { fixture, unpacked } from '../support/release1/folders';
import { scenarioFacts } from '../support/release1/scenario';
import { COMMIT_HOOK, encodedContracts, LOGO, SETTINGS, UNDONE } from '../support/release1/stores';
import { commandFacts, editorFacts, missing, toolFacts } from '../support/release1/surface';
import { folderAt, repository } from '../support/repos';
import { runWithoutRemit } from '../support/shell';

function succeeds(folder, line) {
  const { code, stdout, json } = folder.remit(`${line} --json`);
  assert.equal(code, 0, stdout);
  return json;
}

const delivered = (folder, task) => succeeds(folder, `deliver --task ${task}`).artifacts.map(({ path }) => path);

describe('a program written against the first release', () => {
  const { commands, editor, tools } = fixture('surface');

  it('finds every command and flag', async () => {
    assert.deepEqual(missing(commands, await commandFacts()), []);
  });

  it("finds the editor's commands, views, settings and tasks", () => {
    assert.deepEqual(missing(editor, editorFacts()), []);
  });

  it('finds every MCP tool with its input, and need pass no more', async () => {
    const { inputs, required } = await toolFacts();
    assert.deepEqual(missing(tools.inputs, inputs), []);
    const requiredNow = Object.fromEntries(Object.keys(tools.required).map((tool) => [tool, required[tool]]));
    assert.deepEqual(missing(requiredNow, tools.required), []);
  });

  it('gets the same exit codes and JSON', () => {
    assert.deepEqual(missing(fixture('scenario'), scenarioFacts()), []);
  });
});

describe('what the first release stored in the middle of work', () => {
  const shop = () => unpacked('midWork')('shop');

  it('is sound, and the doctor keeps what nothing else could bring back', () => {
    const repo = shop();
    const kept = () => [UNDONE, '.git/remit/activity/refusals.jsonl'].map(repo.read);
    const before = kept();
    assert.deepEqual(succeeds(repo, 'doctor').findings, []);
    assert.deepEqual(kept(), before);
  });

  it('keeps a claim fresh by its heartbeat, which names the agent', () => {
    const { claims } = succeeds(shop(), 'status --no-radar');
    const { agent, stale } = claims.find(({ task }) => task === 'cart');
    assert.deepEqual({ agent, stale }, { agent: 'claude', stale: false });
  });

  it('binds each agent to its claim, and tells it nothing twice', () => {
    const repo = shop();
    const [claude, codex] = [agentIn(repo), agentIn(repo, 'codex')];
    assert.equal(codex.event('after', codex.shellCall('ls')).context, undefined);
    assert.equal(claude.ask('cart/a.txt'), undefined);
    assert.match(codex.ask('cart/a.txt'), /cart/);
    assert.equal(codex.ask('search/a.txt'), undefined);
  });

  it('makes an exclusive command wait for the agent that is in its turn', () => {
    const repo = shop();
    for (const task of ['search', 'pay']) succeeds(repo, `pause --task ${task}`);
    const exclusive = () => repo.remit('exclusive --wait 0 -- node -e 0');
    assert.match(exclusive().stderr, /cart/);
    agentIn(repo).event('rest');
    assert.equal(exclusive().code, 0);
  });

  it('holds a resource until its holder falls silent', () => {
    const repo = shop();
    const exclusive = () => repo.remit('exclusive --resource db --wait 0 -- node -e 0').code;
    assert.equal(exclusive(), 125);
    for (const name of fs.readdirSync(repo.path('.git/remit/holds'))) {
      fs.utimesSync(repo.path(`.git/remit/holds/${name}`), 1, 1);
    }
    assert.equal(exclusive(), 0);
  });

  it('packages the edits that were seen, and not the dirty file that was left out', () => {
    assert.deepEqual(delivered(shop(), 'cart'), ['cart/a.txt', 'free.txt']);
  });

  it('lands the proposals that waited, and the one that was settled', () => {
    const repo = shop();
    repo.git('checkout', 'free.txt');
    delivered(repo, 'cart');
    succeeds(repo, 'integrate cart notes');
    assert.equal(repo.git('show', 'HEAD:progress.md'), 'Begun\nCart is done');
    assert.equal(repo.git('show', 'HEAD:glossary.md'), 'Terms\nNotes');
    assert.deepEqual(fs.readFileSync(repo.path('logo.bin')), LOGO);
  });

  it('shows drift from the input as it was claimed, and keeps the port', () => {
    const repo = shop();
    assert.match(repo.remit('drift --task search').stdout, /-Cents\n.*\+Euros/);
    const { stdout } = repo.remit('run search -- node -p process.env.REMIT_PORT');
    assert.equal(stdout.trim(), repo.read('../port'));
  });

  it('knows its task worktrees, and what their setup left', () => {
    const at = unpacked('midWork');
    assert.deepEqual(delivered(at('shop.worktrees/pay'), 'pay'), ['pay/a.txt']);
    succeeds(at('shop'), 'cleanup');
    assert.deepEqual(fs.readdirSync(at('shop.worktrees').root), ['pay']);
  });

  it('answers through the installed hook, and gives the original settings back', () => {
    const repo = shop();
    const { command } = JSON.parse(repo.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0];
    const agent = agentIn(repo);
    const input = JSON.stringify(agent.payload('before', agent.editCall('search/a.txt')));
    const { stdout } = runWithoutRemit(repo, ['sh', '-c', command], { input });
    assert.equal(JSON.parse(stdout).hookSpecificOutput.permissionDecision, 'deny');

    for (const target of ['claude', 'git']) succeeds(repo, `uninstall ${target}`);
    assert.deepEqual(['.claude/settings.json', '.git/hooks/pre-commit'].map(repo.read), [SETTINGS, COMMIT_HOOK]);
    assert.equal(repo.exists('.mcp.json'), false);
  });

  it('trusts no cache over a contract that has changed since', () => {
    const repo = shop();
    repo.write({ '.remit/tasks/docs.json': repo.read('.remit/tasks/docs.json').replace('docs/', 'help/') });
    assert.equal(succeeds(repo, 'who help/a.txt')[0].task, 'docs');
  });

  it('measures edits from the baseline of a folder without git', () => {
    assert.deepEqual(delivered(unpacked('withoutGit')('shop'), 'cart'), ['cart/a.txt']);
  });

  it("brings a teammate's package through the remote", () => {
    const bob = unpacked('team')('bob');
    succeeds(bob, 'sync');
    succeeds(bob, 'integrate cart');
    assert.equal(bob.read('cart/a.txt'), 'a\nb\n');
  });
});

describe('contracts in the encodings that the first release read', () => {
  const contracts = Object.entries(encodedContracts());
  const files = Object.fromEntries(contracts.map(([task, bytes]) => [`.remit/tasks/${task}.yaml`, bytes]));

  it('read as they did', () => {
    const repo = repository(files);
    const tasks = contracts.map(([task]) => task);
    assert.deepEqual(
      Object.fromEntries(succeeds(repo, 'status').tasks.map(({ task, title, owner }) => [task, [title, owner]])),
      Object.fromEntries(tasks.map((task) => [task, [task === 'windows1252' ? '5 €' : '5 € 📚', 'Zoë']])),
    );
    const owners = succeeds(repo, `who ${tasks.map((task) => `${task}/café/a.txt`).join(' ')}`);
    assert.deepEqual(
      owners.map(({ task }) => task),
      tasks,
    );
  });

  // Only the editor changes a contract's text, which test/unit/contractEditing.test.ts covers.
  it('keep their bytes on the way through a task worktree and the gate', () => {
    const repo = repository({ 'a.txt': 'a\n' }).write(files);
    for (const task of ['utf16le-bom', 'windows1252']) {
      const linked = folderAt(succeeds(repo, `claim ${task} --worktree`).claim.worktree);
      assert.ok(delivered(linked.write({ [`${task}/café/a.txt`]: 'a\n' }), task).includes(`${task}/café/a.txt`));
      succeeds(repo, `integrate ${task}`);
      const file = `.remit/tasks/${task}.yaml`;
      assert.deepEqual(fs.readFileSync(repo.path(file)), files[file]);
      assert.equal(repo.git('rev-parse', `HEAD:${file}`), repo.git('hash-object', file));
    }
  });
});
