// Rows: what people do to a repository while a task is under way. driver.ts explains the fields.
import assert from 'node:assert/strict';
import { usualWork } from './driver';
import { FILES, PAGE, rules } from './scene';

/** Starts a merge or rebase in the task's tree that stops at a conflict in a/g.txt. The target also changes the page. */
function stopAtConflict(s, operation) {
  s.main.append(PAGE, '<from-the-target>\n');
  s.main.append('a/g.txt', '<theirs>\n');
  s.main.commit();
  s.add('a/g.txt', '<mine>');
  s.tree.commit();
  assert.throws(() => s.tree.git(operation, 'main'));
}

/** Both commands refuse in the middle of the operation. Once it is over, the same work lands. */
const during = (operation) => ({
  name: `propose and deliver during a ${operation}, and again after it`,
  worktree: true,
  async work(s) {
    stopAtConflict(s, operation);
    s.replace(PAGE, '<page1>', '<proposed>');
    const { code } = await s.remit(s.tree, ['propose', PAGE]);
    await s.remit(s.tree, 'deliver');
    const page = s.tree.read(PAGE);
    if (code !== 0) s.tree.git('checkout', '--', PAGE);
    s.tree.write({ 'a/g.txt': `${FILES['a/g.txt']}<theirs>\n<mine>\n` }).git('add', '-u');
    s.tree.git('-c', 'core.editor=true', operation, '--continue');
    if (code !== 0) await s.remit(s.tree.write({ [PAGE]: page }), ['propose', PAGE]);
  },
  ends: 'lands',
  cause: 'operation_in_progress',
  refusedBy: ['propose', 'deliver'],
});

/** Proposes `text` for the page from a draft outside the repository, and gives the draft's folder. */
async function proposeDraft(s, task, text, options = {}) {
  const drafts = s.at('drafts').write({ [task]: text });
  await s.remit(s.tree, ['propose', PAGE, '--task', task, '--from', drafts.path(task)], options);
  return drafts;
}

const workAndCommit = (s) => {
  usualWork(s);
  s.tree.commit();
};

function moveBothOn(s) {
  workAndCommit(s);
  s.main.append('a/g.txt', '<theirs>\n');
  s.main.commit();
}

const undoesTheTarget = (names) => ({ ends: 'held', cause: 'removes_unseen_lines', names });

export const STATES = [
  {
    name: 'a detached HEAD',
    files: rules({ target: 'main' }),
    beforeClaim: (s) => s.main.git('switch', '-q', '--detach'),
    ends: 'lands',
  },
  {
    name: 'commits on the feature branch from before the claim',
    files: rules({ target: 'main' }),
    beforeClaim(s) {
      s.main.git('switch', '-q', '-c', 'feature');
      s.add('a/earlier.txt', '<earlier>');
      s.main.commit();
    },
    ends: 'lands',
  },
  {
    name: 'the default branch is renamed after the claim',
    worktree: true,
    work(s) {
      s.main.git('branch', '-m', 'main', (s.target = 'trunk'));
      workAndCommit(s);
    },
    ends: 'lands',
  },
  { name: 'a branch named remit', beforeClaim: (s) => s.main.git('branch', 'remit'), worktree: true, ends: 'lands' },
  {
    name: "a rename on the target moves the task's file into another claim",
    worktree: true,
    async work(s) {
      s.main.git('mv', 'a/g.txt', 'b/g.txt');
      await s.remit(s.main.commit(), 'claim b');
      s.add('a/g.txt', '<work>');
    },
    ends: 'held',
    cause: 'write_outside_claim',
    names: /b\/g\.txt/,
  },
  {
    name: 'a switch to an older branch after the claim',
    beforeClaim(s) {
      s.main.git('branch', 'older');
      s.main.write({ 'a/theirs.txt': '<theirs>\n' }).commit();
    },
    async work(s) {
      s.tree.git('switch', '-q', 'older');
      workAndCommit(s);
      await proposeDraft(s, 'a', `${FILES[PAGE]}<proposed>\n`);
      await s.remit(s.tree, 'handoff --to bob');
    },
    afterDelivery: (s) => s.main.git('switch', '-q', 'main'),
    ends: 'held',
    cause: 'head_moved',
    refusedBy: ['propose', 'handoff', 'deliver'],
  },
  during('merge'),
  during('rebase'),
  {
    name: 'propose --from with a draft older than what has landed since',
    async work(s) {
      const draft = s.tree.read(PAGE).replace('<page1>', '<page1>\n<proposed>');
      await s.remit(s.main, 'claim b');
      await proposeDraft(s, 'b', `${FILES[PAGE]}<landed-since>\n`);
      await s.remit(s.main, 'deliver --task b');
      assert.equal((await s.remit(s.main, 'integrate b')).code, 0);
      await proposeDraft(s, 'a', draft);
      s.added.push({ file: PAGE, marker: '<proposed>' });
    },
    ends: 'lands',
  },
  {
    name: 'a stale copy of the page is proposed from the disk',
    async work(s) {
      const stale = s.tree.read(PAGE);
      s.main.append(PAGE, '<landed-since>\n');
      s.main.commit();
      await s.remit(s.tree.write({ [PAGE]: stale }), ['propose', PAGE]);
    },

    ...undoesTheTarget(/docs\/page\.md.*<landed-since>/),
  },
  {
    name: 'a merge of the target that keeps only our side',
    worktree: true,
    work(s) {
      moveBothOn(s);
      s.tree.git('merge', '-q', '-s', 'ours', '-m', 'Merge', 'main');
    },
    ...undoesTheTarget(/a\/g\.txt.*<theirs>/),
  },
  {
    name: 'a squash with reset --soft onto a target that has moved',
    worktree: true,
    work(s) {
      moveBothOn(s);
      s.tree.git('reset', '-q', '--soft', 'main');
      s.tree.commit();
    },
    ...undoesTheTarget(/a\/g\.txt.*<theirs>/),
  },
  {
    name: "a rebase, and then an edit of the target's new line",
    worktree: true,
    work(s) {
      moveBothOn(s);
      s.tree.git('rebase', '-q', 'main');
      s.replace('a/g.txt', '<theirs>', '<reworded>');
    },
    ends: 'lands',
  },
  {
    name: 'a switch to an older branch, and a takeover from there',
    beforeClaim(s) {
      s.main.git('branch', 'older');
      s.main.write({ 'a/theirs.txt': '<theirs>\n' }).commit();
    },
    async work(s) {
      s.tree.git('switch', '-q', 'older');
      workAndCommit(s);
      await s.remit(s.tree, 'claim a --take-over');
    },
    ends: 'lands',
  },
  {
    name: 'the base is amended away on the branch of the claim',
    beforeClaim: (s) => s.main.write({ 'b/early.txt': '<early>\n' }).commit(),
    work(s) {
      s.main.git('commit', '-q', '--amend', '-m', 'Reworded');
      usualWork(s);
    },
    ends: 'lands',
  },
  {
    name: 'cleanup of a branch whose commit was reverted',
    worktree: true,
    work(s) {
      workAndCommit(s);
      s.tree.git('revert', '--no-edit', 'HEAD');
    },
    abandoned: true,
    ends: 'held',
    cause: 'not_integrated',
  },
  {
    name: 'propose, then --withdraw',
    async work(s) {
      usualWork(s);
      s.tree.append(PAGE, '<withdrawn>\n');
      await s.remit(s.tree, ['propose', PAGE]);
      await s.remit(s.tree, ['propose', PAGE, '--withdraw'], { inWords: true });
    },
    ends: 'lands',
    also: (s) => assert.doesNotMatch(s.main.git('show', `main:${PAGE}`), /<withdrawn>/),
  },
  {
    name: 'a second --from, whose draft overwrote the first',
    async work(s) {
      await proposeDraft(s, 'a', `<first-draft>\n${FILES[PAGE]}`);
      await proposeDraft(s, 'a', `${FILES[PAGE]}<second-draft>\n`, { inWords: true });
      s.added.push({ file: PAGE, marker: '<second-draft>' });
    },
    ends: 'lands',
  },
  {
    name: 'cleanup of a branch with a commit of its own, whose files were restored',
    worktree: true,
    work(s) {
      workAndCommit(s);
      s.tree.git('restore', '--source=main', '--staged', '--worktree', 'a');
    },
    abandoned: true,
    ends: 'held',
    cause: 'not_integrated',
  },
  {
    name: 'cleanup in the middle of a rebase',
    worktree: true,
    work: workAndCommit,
    beforeCleanup: (s) => assert.throws(() => s.tree.git('rebase', '--exec', 'git no-such-command', 'HEAD~1')),
    ends: 'lands',
    worktreeAfter: 'stays',
  },
  {
    name: 'cleanup in the middle of a bisect',
    worktree: true,
    work(s) {
      workAndCommit(s);
      s.tree.commit().commit();
    },
    beforeCleanup: (s) => s.tree.git('bisect', 'start', 'HEAD', 'HEAD~3'),
    ends: 'lands',
    worktreeAfter: 'stays',
  },
  {
    name: 'integrate --package with the package that was gated',
    integrate: (report) => ['--package', report.package],
    ends: 'lands',
  },
  {
    name: 'integrate --package after the owner delivered again',
    worktree: true,
    async afterGate(s) {
      s.add('a/f.txt', '<unseen>');
      await s.remit(s.tree, 'deliver');
    },
    integrate: (report) => ['--package', report.package],
    ends: 'held',
    cause: 'package_replaced',
  },
  {
    name: "a handoff out of the target's checkout into a worktree",
    async work(s) {
      usualWork(s);
      await s.remit(s.main, 'handoff --to bob');
      await s.remit(s.main, 'handoff accept a --worktree');
      s.tree = s.at('repo.worktrees/a');
      s.add('a/f.txt', '<by-the-receiver>');
      s.add('a/new.txt', '<also-by-the-receiver>');
    },
    ends: 'lands',
  },
];
