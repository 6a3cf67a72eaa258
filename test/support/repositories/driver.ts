import path from 'node:path';
import { RUNS } from '../seeded';
import { ending } from './endings';
import { oracle } from './oracle';
import { Scene } from './scene';

/**
 * Takes the task `a` through claim, deliver, gate, integrate and cleanup, makes an ordinary commit on the target, and
 * gives the faults. A row's steps get the scene, and all are optional:
 *
 *   make            gives the target's checkout; by default a copy of the template
 *   files, config   are committed there, and then set
 *   beforeClaim
 *   worktree        true claims with --worktree; `claim` has further arguments
 *   work            by default `usualWork`
 *   abandoned       true releases the claim in place of deliver, gate and integrate
 *   afterDelivery, afterGate
 *   from            gives the folder for gate, integrate and cleanup; `integrate` gives further arguments
 *   beforeCleanup
 *
 * How it must end:
 *
 *   ends            'lands', 'held', or 'either' where both are right
 *   cause, names    when held: the code of an error, a finding or a kept worktree, and what that output must match
 *   refusedBy       commands that must each refuse with `cause` on the way
 *   modes           when landed: the modes of files on the target
 *   worktreeAfter   when landed: whether the task's worktree 'goes' (the default) or 'stays' at cleanup, or 'either'
 *   also            when landed: further assertions
 */
export async function faultsOf(row, git) {
  const scene = new Scene(git);
  scene.main = scene.tree = row.make?.(scene) ?? scene.copy();
  if (row.files) scene.main.write(row.files).commit('Prepare');
  for (const [key, value] of Object.entries(row.config ?? {})) scene.main.git('config', key, value);
  await row.beforeClaim?.(scene);

  const claimed = await claim(scene, row);
  if (claimed) {
    await (row.work ?? usualWork)(scene);
    await scene.remit(scene.tree, `${row.abandoned ? 'release' : 'deliver'} --task a`);
    await row.afterDelivery?.(scene);
  }
  leaveOtherWork(scene.main);
  const before = tipOf(scene);
  let integrate;
  if (claimed) {
    const desk = row.from?.(scene) ?? scene.main;
    if (!row.abandoned) {
      // `integrate` runs the gate too, so the short form gates first only where the row looks at that.
      const gatesFirst = RUNS > 1 || row.afterGate || row.integrate || row.refusedBy || row.ends !== 'lands';
      const gate = gatesFirst && (await scene.remit(desk, 'gate a --as-integrator'));
      await row.afterGate?.(scene);
      const more = row.integrate?.(gate.json) ?? [];
      integrate = await scene.remit(desk, ['integrate', 'a', '--as-integrator', ...more]);
    }
    await row.beforeCleanup?.(scene);
    await scene.remit(desk.root === scene.tree.root ? scene.main : desk, 'cleanup');
  }
  commitSomethingElse(scene);

  const faults = [...oracle(scene, before), ...ending(scene, row, integrate)];
  if (faults.length === 0 && integrate?.code === 0) await row.also?.(scene);
  return faults;
}

/** Changes a line and adds a file. */
export function usualWork(scene, eol = '\n') {
  scene.replace('a/f.txt', '<a2>', '<work>');
  scene.add('a/new.txt', '<new>', eol);
}

async function claim(scene, row) {
  const where = row.worktree ? ['--worktree', '--path', path.join(scene.home, 'task')] : [];
  const { code } = await scene.remit(scene.tree, ['claim', 'a', ...where, ...(row.claim ?? [])]);
  if (code === 0 && row.worktree) scene.tree = scene.at('task');
  return code === 0;
}

const stage = (folder, file) => folder.git('-c', 'core.safecrlf=false', 'add', file);

/** Somebody else has unfinished work in the checkout: changed, untracked, and staged with no copy on disk. */
function leaveOtherWork(checkout) {
  checkout.append('notes.txt', '<unstaged>\n');
  checkout.write({ 'untracked.txt': '<untracked>\n', 'staged.txt': '<staged>\n' });
  stage(checkout, 'staged.txt');
  checkout.write({ 'staged.txt': '<after-staging>\n' });
}

export const tipOf = (scene) => scene.main.git('for-each-ref', '--format=%(objectname)', `refs/heads/${scene.target}`);

/** Commits the index as it is, which undoes the task if the branch has moved under its checkout. */
export function commitSomethingElse(scene) {
  if (scene.main.git('branch', '--show-current') !== scene.target) {
    scene.main.git('worktree', 'add', '-q', path.join(scene.home, 'later'), scene.target);
    const shared = scene.tree === scene.main;
    scene.main = scene.at('later');
    if (shared) scene.tree = scene.main;
  }
  stage(scene.main.write({ 'unrelated.txt': '<unrelated>\n' }), 'unrelated.txt');
  scene.main.git('-c', 'core.safecrlf=false', 'commit', '-q', '-m', 'Something else');
}
