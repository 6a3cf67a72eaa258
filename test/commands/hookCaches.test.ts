import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { contextOf, openContext } from '../../src/core/context';
import { readOutline } from '../../src/core/contracts/store/outline';
import { narrowContext } from '../../src/core/ownership/judge';
import { judge } from '../../src/core/ownership/rules/verdict';
import { locate, readQuickSnapshot } from '../../src/core/snapshot';
import { claimTask } from '../../src/features/claims/claim';
import { agentIn } from '../support/agents';
import { bookshop, CLI, contract, folderAt, tempDir, until } from '../support/repos';

const snapshotOf = (repo) => readQuickSnapshot(locate(repo.root));

describe('what a hook caches', () => {
  it('never hides a contract that was added, changed or removed', async () => {
    const repo = bookshop();
    const cart = agentIn(repo);
    cart.claimByMcp('cart-model');
    const file = '.remit/tasks/notes.yaml';
    const steps = [
      [() => undefined, /outside the exclusive paths/],
      [() => repo.write({ [file]: contract({ exclusivePaths: ['notes.md'] }) }), /another task: notes/],
      [() => repo.write({ [file]: contract({ exclusivePaths: ['other.md'] }) }), /outside the exclusive paths/],
      [() => repo.write({ [file]: contract({ exclusivePaths: ['*.md'] }) }), /another task: notes/],
      [() => repo.remove(file), /outside the exclusive paths/],
    ];
    for (const [change, reason] of steps) {
      change();
      // The last of these answers comes from the cache.
      await until(() => (assert.match(cart.ask('notes.md'), reason), readOutline(locate(repo.root))?.isFresh()), 5000);
      assert.match(cart.ask('notes.md'), reason);
    }
  });

  it('gives the verdicts of the whole ledger from an excerpt of it', async () => {
    const tasks = Array.from({ length: 20 }, (_, i) => ({ id: `t${i}`, exclusivePaths: [`Src/m${i}/`] }));
    tasks[1].exclusivePaths = ['*.css'];
    Object.assign(tasks[2], { sharedArtifacts: ['Src/m0/shared.md'] });
    tasks[3].exclusivePaths = ['Src/caf\u00e9/'];
    const repo = bookshop(Object.fromEntries(tasks.map((task) => [`.remit/tasks/${task.id}.json`, contract(task)])));
    repo.git('config', 'core.ignorecase', 'true');
    repo.remit('claim t0');
    repo.remit('status');
    const claims = [...snapshotOf(repo).claims];
    for (const { id } of tasks.slice(1)) claims.push((await claimTask(await openContext(repo.root, {}), id)).claim);
    const location = locate(repo.root);
    const verdictsAgree = () => {
      for (const hints of [{}, { binding: claims[0].id }, { envTask: 't3' }]) {
        for (const file of ['src/M0/a.js', 'Src/m0/shared.md', 'Src/m19/a.js', 'a.css', 'Src/cafe\u0301/a', 'b']) {
          const [narrow, whole] = [narrowContext(location, hints, [file]), contextOf(snapshotOf(repo), hints)];
          const [given, expected] = [narrow, whole].map(({ session, snapshot }) =>
            JSON.stringify(judge(file, session, snapshot)),
          );
          assert.equal(given, expected);
        }
      }
    };
    verdictsAgree();
    assert.deepEqual(
      narrowContext(location, {}, ['Src/m19/a.js']).snapshot.claims.map(({ task }) => task),
      ['t1', 't2', 't19'],
    );
    repo.remit('claim t0 --take-over');
    repo.remit('release --task t19');
    verdictsAgree();
    fs.truncateSync(repo.path('.git/remit/claims.cache'), 100);
    verdictsAgree();
  });

  it('runs the bundle as it is now, and not as it was compiled', () => {
    const dist = folderAt(tempDir()).write({ 'cli.js': fs.readFileSync(CLI) });
    const run = () => execFileSync(process.execPath, [dist.path('cli.js'), 'hook', 'claude'], { encoding: 'utf8' });
    for (const word of ['old', 'new']) {
      dist.write({ 'hook.js': `module.exports.runHook = () => require('node:fs').writeSync(1, '${word}');` });
      assert.deepEqual([run(), run()], [word, word]);
    }
    assert.equal(fs.readdirSync(dist.root).filter((name) => name.endsWith('.cache')).length, 2);
  });
});
