import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { SEGMENT } from '../../src/core/ledger/store/layout';
import { readLedger } from '../../src/core/ledger/store/read';
import { transact } from '../../src/core/ledger/store/write';
import { startWorker } from '../support/faults/startWorker';
import { CLI, contract, folderAt, PROJECT, repository, tempDir } from '../support/repos';
import { dice, SOAK } from '../support/seeded';

const PRELOAD = pathToFileURL(path.join(PROJECT, 'test/support/faults/failStep.mjs')).href;
const ERROR_CODES = { kill: undefined, full: 'disk_full', readOnly: 'read_only' };
const WORK = { 'a/kept.txt': 'new\n', 'a/deep/added.txt': 'added\n' };

/** A main worktree in which the user has a stash and staged, unstaged and untracked work, and a second worktree. */
function workshop() {
  const repo = repository({
    '.remit/tasks/a.json': contract({
      exclusivePaths: ['a/'],
      inputSnapshot: ['spec.md'],
      acceptance: [{ run: 'exit 0' }],
    }),
    'a/kept.txt': 'old\n',
    'a/gone.txt': 'old\n',
    'spec.md': 'spec\n',
    'mine/file.txt': 'committed\n',
  });
  repo.git('worktree', 'add', '-q', '-b', 'side', 'side');
  repo.append('.git/info/exclude', 'side/\n');
  repo.write({ 'mine/file.txt': 'stashed\n' }).git('stash');
  repo.write({ 'mine/file.txt': 'staged\n' }).git('add', 'mine');
  repo.write({ 'mine/file.txt': 'unstaged\n', 'mine/new.txt': 'untracked\n' });
  return { repo, side: folderAt(repo.path('side')) };
}

const usersOwn = (repo) => [
  repo.git('stash', 'list', '--format=%H'),
  repo.git('ls-files', '--stage', 'mine'),
  repo.git('status', '--porcelain', '-uall', '--', '.', ':!a', ':!.remit/done'),
  repo.read('mine/file.txt'),
  repo.read('mine/new.txt'),
];

let worker;
const remit = (tree, command) => worker.run(['-C', tree.root, ...command.split(' ')]);

async function succeed(tree, command) {
  const { code, json } = await remit(tree, command);
  assert.equal(code, 0, JSON.stringify(json));
}

async function begin(tree) {
  await succeed(tree, 'claim a');
  tree.write(WORK).remove('a/gone.txt');
}

function assertHoldsWork(tree) {
  for (const [file, content] of Object.entries(WORK)) assert.equal(tree.read(file), content);
  assert.deepEqual(fs.readdirSync(tree.path('a'), { recursive: true }).sort(), [
    'deep',
    path.join('deep', 'added.txt'),
    'kept.txt',
  ]);
}

const ledgerOf = (repo) => readLedger(repo.path('.git/remit'));

/** `repeated` is the refusal that a second run may give when the first one had already succeeded. */
const SCENARIOS = {
  claim: {
    command: 'claim a',
    repeated: 'task_already_claimed',
    // The claim's event ends a segment, so the checkpoint and the archive are written under the fault too.
    prepare({ repo }) {
      const event = {
        version: 1,
        at: new Date().toISOString(),
        by: 'Test',
        clone: crypto.randomUUID(),
        type: 'numbered',
      };
      for (let n = 1; n < SEGMENT; n++)
        transact(repo.path('.git/remit'), () => ({
          ...event,
          id: crypto.randomUUID(),
          counter: 'N',
          n,
          value: `${n}`,
        }));
    },
    check({ repo }) {
      const { seq, claims } = ledgerOf(repo);
      assert.deepEqual([seq, claims.map(({ task }) => task)], [SEGMENT, ['a']]);
    },
  },
  deliver: {
    command: 'deliver --isolated',
    prepare: ({ repo }) => begin(repo),
    check({ repo }) {
      const [{ state, records }] = ledgerOf(repo).claims;
      assert.equal(state, 'delivered');
      assert.equal(repo.git('show', `${records.at(-1).tree}:a/kept.txt`), 'new');
      assertHoldsWork(repo);
    },
  },
  'an offer': {
    command: 'handoff --to bob',
    prepare: ({ repo }) => begin(repo),
    async check({ repo, side }) {
      assertHoldsWork(repo);
      await succeed(side, 'handoff accept a');
      assertHoldsWork(side);
    },
  },
  'accepting an offer': {
    command: 'handoff accept a',
    repeated: 'handoff_not_offered',
    async prepare({ side }) {
      await begin(side);
      await succeed(side, 'handoff --to bob');
    },
    check({ repo, side }) {
      assert.deepEqual(
        ledgerOf(repo).claims.map(({ owner, branch }) => [owner, branch]),
        [['bob', 'main']],
      );
      for (const tree of [repo, side]) assertHoldsWork(tree);
    },
  },
  integrate: {
    command: 'integrate a',
    async prepare({ side }) {
      await begin(side);
      await succeed(side, 'deliver');
    },
    check({ repo, side }) {
      assert.equal(repo.git('log', '--format=%s'), 'Integrate a\nStart');
      assert.equal(repo.git('status', '--porcelain', '-uall', 'a', '.remit'), '');
      const { claims, ended } = ledgerOf(repo);
      assert.deepEqual([claims, ended.map(({ end }) => end.gated)], [[], [true]]);
      for (const tree of [repo, side]) assertHoldsWork(tree);
    },
  },
};

function runFailing(repo, command, kind, step) {
  const temporary = tempDir();
  const log = path.join(temporary, 'steps');
  const env = { ...process.env, TMPDIR: temporary, FAULT_KIND: kind, FAULT_STEP: step, FAULT_LOG: log };
  const args = ['--import', PRELOAD, CLI, ...command.split(' '), '--json'];
  const result = spawnSync(process.execPath, args, { cwd: repo.root, env, encoding: 'utf8' });
  return { ...result, steps: fs.readFileSync(log, 'utf8').trimEnd().split('\n') };
}

describe('a failed write', () => {
  before(async () => (worker = await startWorker()));
  after(() => worker.kill());

  const roll = dice();
  for (const [name, { command, repeated, prepare, check }] of Object.entries(SCENARIOS)) {
    describe(`in ${name}`, () => {
      let trees, own, steps, restore;
      before(async () => {
        trees = workshop();
        const { repo } = trees;
        await prepare(trees);
        own = usersOwn(repo);
        // Worktrees know each other by absolute paths, so each run gets its copy in the same place.
        const copy = tempDir();
        fs.cpSync(repo.root, copy, { recursive: true, filter: (file) => path.basename(file) !== 'hooks' });
        restore = () => {
          repo.remove('.');
          fs.cpSync(copy, repo.root, { recursive: true });
        };
        restore();
        const clean = runFailing(repo, command, 'kill', Infinity);
        assert.equal(clean.status, 0, clean.stdout);
        ({ steps } = clean);
      });

      async function failAt(kind, step) {
        const { repo } = trees;
        restore();
        const first = runFailing(repo, command, kind, step);
        try {
          assert.equal(first.stderr, '');
          if (kind !== 'kill' && first.status !== 0)
            assert.deepEqual(
              [first.status, JSON.parse(first.stdout).error?.code],
              [3, ERROR_CODES[kind]],
              first.stdout,
            );
          assert.deepEqual(usersOwn(repo), own);
          // Every other time the doctor comes first, since it must cope with whatever a second run copes with.
          if (step % 2 === 0) await succeed(repo, 'doctor');
          if (first.status !== 0) {
            const { code, json } = await remit(repo, command);
            assert.ok(
              code === 0 || (repeated && repeated === (json.error?.code ?? json.reasons?.[0])),
              JSON.stringify(json),
            );
          }
          await succeed(repo, 'doctor');
          assert.doesNotMatch(repo.git('worktree', 'list'), /remit-scratch/);
          await check(trees);
          assert.deepEqual(usersOwn(repo), own);
          return [];
        } catch (error) {
          return [`step ${step}, ${first.steps[step - 1]}: ${error.message}`];
        }
      }

      for (const kind of Object.keys(ERROR_CODES)) {
        it(`loses nothing, and a second run finishes: ${kind}`, async () => {
          const chosen = SOAK ? steps.map((_, index) => index + 1) : [1 + roll(steps.length)];
          const failures = [];
          for (const step of chosen) failures.push(...(await failAt(kind, step)));
          assert.deepEqual(failures, []);
          if (SOAK) console.log(`        ${chosen.length} steps`);
        });
      }
    });
  }
});
