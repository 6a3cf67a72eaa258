// Packages and proposals hold a task's or a session's own lines, and only those.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { repository } from '../support/repos';
import { FILES, PAGE } from '../support/repositories/scene';
import { conversation, writers } from '../support/sessions';

const json = (repo, command, env = {}) => repo.remit([...command.split(' '), '--json'], { env }).json;
const added = (repo, { id }) =>
  fs.readFileSync(repo.path(`.git/remit/deliveries/${id}/changes.patch`), 'utf8').match(/(?<=^\+)[^+].*/gm);

async function twoTasks() {
  const repo = repository(FILES);
  const [a, b] = ['a', 'b'].map((id) => conversation(repo, `conversation-${id}`));
  for (const [task, agent] of Object.entries({ a, b }))
    await (
      await agent.begin('Bash', { command: `remit claim ${task}` })
    )({ tool_response: repo.remit(`claim ${task}`).stdout });
  return { repo, a, b };
}

describe("a session's package", () => {
  it('needs no contract, and its checks can run on its lines alone', async () => {
    const repo = repository({ 'a.txt': '1\n2\n' });
    await conversation(repo, 'first').replace('a.txt', '1', 'mine');
    await conversation(repo, 'second').replace('a.txt', '2', 'theirs');
    const deliver = (...more) =>
      repo.remit(['deliver', '--session', 'claude-1', '--run', 'git grep -q theirs', '--json', ...more]).json;
    const together = deliver();
    assert.deepEqual(
      [added(repo, together), together.task, together.verification[0].outcome],
      [['mine'], 'claude-1', 'passed'],
    );
    assert.match(together.uncovered.join('\n'), /were present during the checks: a\.txt/);
    assert.deepEqual([deliver('--isolated').verification[0].outcome, repo.exists('.remit')], ['failed', false]);
  });

  it('becomes a task, which the session goes on with', async () => {
    const repo = repository({ 'a.txt': '1\n', 'b.txt': '2\n' });
    const [first, second] = ['first', 'second'].map((id) => conversation(repo, id));
    await first.replace('a.txt', '1', 'mine');
    await second.replace('b.txt', '2', 'theirs');
    assert.deepEqual(
      repo.remit(['new', 'work', '--from-session', 'claude-1', '--run', 'exit 0', '--json']).json.claim.exclusivePaths,
      ['a.txt'],
    );
    await first.replace('a.txt', 'mine', 'still mine');
    await assert.rejects(second.replace('a.txt', 'mine', 'theirs'), /claude-1 works on it/);
    assert.deepEqual(added(repo, json(repo, 'deliver --task work')), ['still mine']);
    repo.append('b.txt', 'by hand\n');
    assert.match(repo.remit('new mixed --from-session claude-2').stdout, /b\.txt also has lines of others/);
  });
});

describe("a task's package in a shared tree", () => {
  it("holds only its own line of another's file, and can leave that file out", async () => {
    const { repo, a, b } = await twoTasks();
    await b.replace('b/f.txt', '<b1>', '<b1>\ncode of b');
    await a.replace('a/f.txt', '<a1>', 'code of a');
    await a.shell('echo comment >> b/f.txt');
    assert.deepEqual(added(repo, json(repo, 'deliver --task a')), ['code of a', 'comment']);
    assert.deepEqual(
      json(repo, 'gate a').findings.map(({ code }) => code),
      ['write_outside_claim'],
    );
    assert.deepEqual(json(repo, 'deliver --task a --exclude b').excluded, ['b/f.txt']);
    assert.deepEqual(
      [repo.remit('integrate a').code, await writers(repo, 'b/f.txt')],
      [0, ['claude-2: code of b', 'claude-1: comment']],
    );
  });

  it("takes no change that only the time speaks for, nor an agent's edit for another's command", async () => {
    const { repo, a } = await twoTasks();
    const loner = conversation(repo, 'loner');
    const { context } = await a.shell('npm test', async () => {
      await loner.write('loner.txt', 'mine\n');
      repo.append('notes.txt', 'by hand\n');
    });
    assert.doesNotMatch(context, /loner\.txt|undo/);
    assert.deepEqual(json(repo, 'deliver --task a').artifacts, []);
    json(repo, 'assign notes.txt', { CLAUDE_CODE_SESSION_ID: 'conversation-a' });
    assert.deepEqual(added(repo, json(repo, 'deliver --task a')), ['by hand']);
  });

  it('no longer counts a stray write that was undone, though the file holds the work of others', async () => {
    const { repo, a, b } = await twoTasks();
    await b.replace('b/f.txt', '<b1>', '<b1>\ncode of b');
    assert.match((await a.shell('echo stray >> b/f.txt')).context, /"remit undo PATH"/);
    repo.append('b/f.txt', 'by hand\n');
    json(repo, 'undo b/f.txt', { CLAUDE_CODE_SESSION_ID: 'conversation-a' });
    const [ours, theirs] = ['a', 'b'].map((task) => json(repo, `deliver --task ${task}`));
    assert.deepEqual([ours.artifacts, ours.conflicts, theirs.conflicts], [[], [], []]);
  });

  it('lists nothing that came by a merge as changed by nobody known', async () => {
    const { repo, a } = await twoTasks();
    repo.worktree('other').write({ 'notes.txt': 'theirs\n' }).commit();
    assert.equal((await a.shell('git merge -q other')).context, undefined);
    assert.deepEqual(json(repo, 'deliver --task a').unattributed, []);
  });
});

describe('a proposal from the disk', () => {
  const proposed = ({ proposal }) => proposal.content.split('\n').filter((line) => !proposal.base.includes(line));

  it("takes an agent's own lines, and leaves the others'", async () => {
    const { repo, a, b } = await twoTasks();
    await b.shell(`echo by b >> ${PAGE}`);
    await a.shell(`echo by a >> ${PAGE}`);
    repo.append(PAGE, 'by hand\n');
    assert.deepEqual(proposed(json(repo, `propose ${PAGE}`, { CLAUDE_CODE_SESSION_ID: 'conversation-a' })), ['by a']);
    assert.deepEqual(await writers(repo, PAGE), ['claude-2: by b', 'null: by hand']);
  });

  it('takes from a terminal what changed since the claim, and neither what was there nor what has landed', () => {
    const repo = repository(FILES);
    repo.append(PAGE, 'before\n');
    for (const task of ['a', 'b']) repo.remit(`claim ${task}`);
    repo.append(PAGE, 'of a\n');
    assert.deepEqual(proposed(json(repo, `propose ${PAGE} --task a`)), ['of a']);
    repo.git('checkout', PAGE);
    for (const command of ['deliver --task a', 'integrate a --no-commit']) repo.remit(command);
    repo.append(PAGE, 'of b\n');
    assert.deepEqual(
      [proposed(json(repo, `propose ${PAGE} --task b`)), repo.read(PAGE)],
      [['of b'], `${FILES[PAGE]}of a\n`],
    );
  });
});
