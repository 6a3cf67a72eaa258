// Several sessions edit, commit and undo in one tree at once, and are killed at random.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { restoreWork } from '../../src/features/journal/restore';
import { linesIn } from '../support/crowd';
import { PROJECT, repository, until } from '../support/repos';
import { dice, SEED, SOAK } from '../support/seeded';
import { asPerson, conversation, writers } from '../support/sessions';

const NAMES = Array.from({ length: SOAK ? 10 : 6 }, (_, index) => `claude-${index + 1}`);
const FILES = ['one.txt', 'two.txt', 'three.txt'];
const [LIVES, TURNS] = SOAK ? [4, 30] : [1, 12];

describe('several sessions at once, with kills', () => {
  it('lose no line, and put none under a wrong writer', async () => {
    const repo = repository(Object.fromEntries(FILES.map((file) => [file, 'base:0\n'])));
    for (const name of NAMES) await conversation(repo, `conversation-${name}`).hook('SessionStart');
    const roll = dice();
    let kills = 0;

    async function live(name, index) {
      for (let life = 0; life < LIVES; life++) {
        const args = [repo.root, name, `${SEED}${index}${String(life).padStart(2, '0')}`, String(TURNS), ...FILES];
        const child = fork(`${PROJECT}/test/support/faults/busySession.ts`, args, {
          execArgv: ['--require', 'tsx/cjs'],
        });
        const [fatal, delay] = [roll(TURNS * 1.5), roll(200)];
        child.on('message', (turn) => turn === fatal && setTimeout(() => child.kill('SIGKILL'), delay));
        const [code, signal] = await once(child, 'exit');
        assert.ok(code === 0 || signal === 'SIGKILL', `${name} ended with ${code}`);
        kills += Number(signal !== null);
      }
    }
    await Promise.all(NAMES.map(live));
    await until(() => !repo.exists('.git/index.lock'));

    // A session that was killed between its undo and its restore has left that to do.
    for (const session of NAMES)
      while (
        await restoreWork(await asPerson(repo), { session }).catch(({ code }) =>
          assert.equal(code, 'nothing_to_restore'),
        )
      );
    const onDisk = FILES.flatMap((file) => linesIn(repo.read(file)));
    const written = linesIn(repo.read('.git/written'));
    assert.deepEqual(
      written.filter((line) => onDisk.filter((other) => other === line).length !== 1),
      [],
    );

    const told = (await Promise.all(FILES.map((file) => writers(repo, file)))).flat();
    const unknown = told.filter((line) => line.startsWith('null'));
    assert.deepEqual(
      told.filter((line) => !unknown.includes(line) && !/^(claude-\d+): \1:/.test(line)),
      [],
    );
    const commits = repo.git('log', '--format=%x00%s', '-p', '-U0').split('\0').slice(1, -1);
    for (const commit of commits) {
      const [name] = commit.split('\n', 1);
      assert.deepEqual(
        commit.match(/^[+-]\w.*/gm).filter((line) => !line.startsWith(`+${name}:`)),
        [],
        commit,
      );
    }
    assert.ok(kills > 0 && commits.length > 0 && unknown.length < written.length / 4);
    console.log(
      `      ${written.length} lines, ${commits.length} commits, ${kills} kills; ${unknown.length} lines of nobody known`,
    );
  });
});
