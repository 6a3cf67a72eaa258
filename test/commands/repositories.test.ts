// One task goes from claim to cleanup in every kind and state of repository, on two gits, under one oracle.
import assert from 'node:assert/strict';
import { commitSomethingElse, faultsOf, tipOf } from '../support/repositories/driver';
import { currentGit, systemGit } from '../support/repositories/gits';
import { KINDS } from '../support/repositories/kinds';
import { oracle } from '../support/repositories/oracle';
import { Scene } from '../support/repositories/scene';
import { SETTINGS } from '../support/repositories/settings';
import { STATES } from '../support/repositories/states';
import { RUNS } from '../support/seeded';

const GITS = [systemGit, currentGit].filter(Boolean);

const canRun = (row, git) => git.atLeast(row.needs ?? '0') && !(row.posix && process.platform === 'win32');

describe('no work is lost', () => {
  if (!currentGit) it.skip('on a current git, which REMIT_TEST_GIT would name');

  for (const [index, row] of [...KINDS, ...SETTINGS, ...STATES].entries()) {
    describe(`${row.name}: ${row.ends}`, () => {
      const able = GITS.filter((git) => canRun(row, git));
      if (able.length === 0) it.skip('on a git that can');
      // The rows take turns with the gits. A longer run gives each row all of them.
      for (const git of RUNS > 1 ? able : able.filter((_, n) => n === index % able.length)) {
        it(`git ${git.version}`, async () => {
          const faults = await faultsOf(row, git);
          if (faults.length > 0) assert.fail(faults.join('\n'));
        });
      }
    });
  }
});

describe('the oracle of lost work', () => {
  async function faultsAfter(harm) {
    const scene = new Scene(systemGit);
    scene.main = scene.tree = scene.copy();
    const before = tipOf(scene);
    await harm(scene);
    commitSomethingElse(scene);
    return oracle(scene, before);
  }

  it('misses a commit that only a reflog holds', async () => {
    const faults = await faultsAfter(({ main }) => {
      main.write({ 'a/new.txt': '<dropped>\n' }).commit();
      main.git('reset', '-q', '--hard', 'HEAD~1');
    });
    assert.deepEqual(faults, ['<dropped> is unreachable']);
  });

  it('counts a copy inside the git directory only if its path was printed', async () => {
    const faults = await faultsAfter((scene) => {
      scene.main.write({ '.git/one': '<told>\n', '.git/other': '<untold>\n' });
      scene.calls.push({ code: 0, cwd: scene.main.root, text: 'A copy is in .git/one.' });
    });
    assert.deepEqual(faults, ['<untold> is unreachable']);
  });

  it('sees what the next commit takes from the target, and lets the task remove its own lines', async () => {
    const faults = await faultsAfter((scene) => {
      scene.replace('a/f.txt', '<a2>', '<work>');
      scene.main.write({ 'b/f.txt': '<b1>\r\n' }).git('add', '-A');
    });
    assert.deepEqual(faults, ['the target lost "b/f.txt:<b1>"']);
  });

  it('sees a command break down', async () => {
    const faults = await faultsAfter((scene) => scene.calls.push({ command: 'gate', code: 3, cwd: '.', text: 'No.' }));
    assert.deepEqual(faults, ['gate broke down with 3: No.']);
  });
});
