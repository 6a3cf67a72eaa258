import assert from 'node:assert/strict';
import { readHistory } from '../../src/core/ledger/store/read';
import { startWorker } from '../support/faults/startWorker';
import { contract, repository } from '../support/repos';
import { dice, SEED, SOAK } from '../support/seeded';

const [PROCESSES, COMMANDS] = SOAK ? [32, 2000] : [8, 200];
const FOLDERS = 12;
/** Each task holds two folders on a ring, so it overlaps both of its neighbours. */
const foldersOf = (task) => [0, 1].map((step) => `f${(Number(task.slice(1)) + step) % FOLDERS}/`);
const TASKS = Array.from({ length: FOLDERS }, (_, index) => `t${index}`);

/** Replays a history on a model that shares no code with Remit, and gives the claim that holds each task at its end. */
function replay(history) {
  const holders = new Map();
  let lastNumber = 0;
  for (const [index, event] of history.entries()) {
    const where = `event ${index + 1}, ${event.type} ${event.task}`;
    if (event.type === 'numbered') {
      assert.equal(event.n, ++lastNumber, where);
    } else if (event.type === 'released') {
      assert.equal(event.claim, holders.get(event.task), where);
      holders.delete(event.task);
    } else {
      assert.equal(event.type, 'claimed');
      if (holders.has(event.task)) assert.equal(event.supersedes, holders.get(event.task), where);
      holders.set(event.task, event.claim);
      const held = [...holders.keys()].flatMap(foldersOf);
      assert.equal(new Set(held).size, held.length, `two holders of a path after ${where}`);
    }
  }
  return holders;
}

describe('the ledger under stress', () => {
  it(`fits a simple model after ${COMMANDS} commands of ${PROCESSES} processes, some killed (seed ${SEED})`, async () => {
    const repo = repository({
      '.remit/integration.yaml': 'counters: {N: {format: "N-{n}"}}\n',
      ...Object.fromEntries(
        TASKS.map((task) => [`.remit/tasks/${task}.json`, contract({ exclusivePaths: foldersOf(task) })]),
      ),
    });
    const roll = dice();
    const plan = Array.from({ length: COMMANDS }, () => {
      const task = TASKS[roll(TASKS.length)];
      const choices = [
        ['claim', task],
        ['claim', task, '--take-over'],
        ['release', '--task', task],
        ['next', 'N'],
      ];
      return { args: choices[roll(choices.length)], killAt: roll(10) === 0 ? roll(100) / 100 : undefined };
    });

    const answers = [];
    const took = {};
    let killed = 0;
    const work = async () => {
      let worker = await startWorker(repo.root);
      for (let step; (step = plan.pop());) {
        const { args, killAt } = step;
        const started = performance.now();
        let death;
        // A kill is aimed at a random moment of the time that this command last took.
        const timer =
          killAt === undefined ? undefined : setTimeout(() => (death = worker.kill()), killAt * (took[args[0]] ?? 0));
        const answer = await worker.run(args);
        clearTimeout(timer);
        if (answer) answers.push({ command: args[0], ...answer });
        if (answer?.code === 0) took[args[0]] = performance.now() - started;
        assert.ok(answer ?? death, 'a process died by itself');
        if (!death) continue;
        await death;
        killed++;
        worker = await startWorker(repo.root);
      }
      await worker.kill();
    };
    await Promise.all(Array.from({ length: PROCESSES }, work));

    const history = [...readHistory(repo.path('.git/remit'))];
    const holders = replay(history);
    assert.deepEqual(
      answers.filter(({ code }) => code > 1),
      [],
    );
    const granted = answers.filter(({ code }) => code === 0);
    const acknowledged = granted.map(({ command, json }) => `${command} ${json.claim?.id ?? json.id}`);
    const commands = { claimed: 'claim', released: 'release', numbered: 'next' };
    const written = new Set(history.map((event) => `${commands[event.type]} ${event.claim ?? event.value}`));
    assert.equal(new Set(acknowledged).size, acknowledged.length, 'something was granted twice');
    assert.deepEqual(
      acknowledged.filter((write) => !written.has(write)),
      [],
    );
    assert.ok(history.length - granted.length <= killed, 'a command that was refused wrote an event');
    assert.ok(killed > 0 && history.length > 32, 'the run was too tame to show anything');

    assert.deepEqual(new Map(repo.remit('status --json').json.claims.map(({ task, id }) => [task, id])), holders);
    const worker = await startWorker(repo.root);
    const codes = [];
    for (const task of holders.keys()) codes.push((await worker.run(['release', '--task', task])).code);
    for (const task of TASKS.filter((_, index) => index % 2)) codes.push((await worker.run(['claim', task])).code);
    await worker.kill();
    assert.deepEqual(new Set(codes), new Set([0]), 'something was left stuck');
    assert.deepEqual(repo.remit('doctor --json').json.findings, []);
    if (SOAK) console.log(`      ${killed} killed, ${granted.length} acknowledged, ${history.length} events`);
  });
});
