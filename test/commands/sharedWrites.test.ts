import assert from 'node:assert/strict';
import fs from 'node:fs';
import { settleProposal } from '../../src/features/gate/settleProposal';
import { proposeChange, proposeNote } from '../../src/features/proposals/propose';
import { as, assertIntegrates, claim, delivered, deliverTask, gate, PAGE, project, verdictOf } from '../support/gate';

describe('shared writes', () => {
  it('stay out of a package that excludes them, which the gate takes as it is', async () => {
    const repo = project();
    await delivered(repo, 'a', undefined, { 'page.md': PAGE.replace('[ ] a', '[x] a') });
    const { sharedWrites, excluded } = repo.remit('deliver --task a --exclude page.md --json').json;
    assert.deepEqual([sharedWrites, excluded], [[], ['page.md']]);
    assert.equal(repo.remit('gate a --json').json.decision, 'accept');
  });
  it('all land: ticks, appends, several proposals of one task, and CRLF', async () => {
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    const repo = project({ files: { 'page.md': crlf(PAGE) } });
    await delivered(repo, 'a', {}, { 'page.md': `${PAGE.replace('[ ] a', '[x] a')}a is done\n` });
    await claim(repo, 'b');
    for (const page of [PAGE.replace('[ ] b', '[x] b'), `${PAGE}b is done\n`])
      await proposeChange(await as(repo.write({ 'page.md': crlf(page) }), 'b'), 'page.md');
    await deliverTask(repo, 'b');
    await assertIntegrates(repo, ['a', 'b']);
    assert.equal(repo.read('page.md'), crlf('# Progress\n\n- [x] a\n- [x] b\na is done\nb is done\n'));
  });

  it('that clash are settled in a draft, which counts only against what it was made from', async () => {
    const repo = project();
    await delivered(repo, 'a', {}, { 'page.md': PAGE.replace('Progress', 'Plan') });
    await delivered(repo, 'b', {}, { 'page.md': PAGE.replace('Progress', 'Status') });
    await assertIntegrates(repo, 'a');
    assert.equal(verdictOf(await gate(repo, 'b')), 'conflict shared_write_clash');

    const { draft } = repo.remit('settle b page.md --json').json;
    const settle = () => repo.remit(['settle', 'b', 'page.md', '--from', draft, '--json']);
    assert.match(fs.readFileSync(draft, 'utf8'), /^<{7} target\n# Plan\n={7}\n# Status\n>{7} proposal\n/);
    assert.equal(settle().json.error.code, 'conflict_markers');
    fs.writeFileSync(draft, '# Plan and status\n');
    assert.equal(settle().code, 0);
    assert.equal(verdictOf(await gate(repo, 'b')), 'accept');

    repo.append('page.md', 'more\n');
    repo.commit();
    assert.equal(verdictOf(await gate(repo, 'b')), 'conflict shared_write_clash');
    assert.equal(settle().json.error.code, 'draft_outdated');
    await settleProposal(await as(repo), 'b', 'page.md', Buffer.from('# Both\nmore\n'));
    await assertIntegrates(repo, 'b');
    assert.equal(repo.git('show', 'HEAD:page.md'), '# Both\nmore');
  });

  it("in prose, or to the gate's own rules, wait for the integrator", async () => {
    const repo = await delivered(project(), 'a', {}, { '.remit/integration.yaml': 'owner: a-owner\n' });
    await proposeNote(await as(repo, 'a'), 'page.md', 'Tick my line');
    await deliverTask(repo, 'a');
    assert.equal(verdictOf(await gate(repo, 'a')), 'conflict proposal_unsettled proposal_unsettled');
    await assert.rejects(settleProposal(await as(repo), 'a', 'page.md', 'proposal'), { code: 'proposal_in_prose' });
    await settleProposal(await as(repo), 'a', 'page.md', Buffer.from('ticked\n'));
    await settleProposal(await as(repo), 'a', '.remit/integration.yaml', 'target');
    await assertIntegrates(repo, 'a');
    assert.equal(repo.git('diff', '--name-only', 'HEAD~'), '.remit/done/a.md\npage.md');
  });

  it('let two tasks each add a dependency, and rebuild the lock file', async () => {
    const manifest = (...names) =>
      JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '1'])) }, null, 2);
    const wants = { requestedSharedWrites: ['deps.json', 'deps.lock'] };
    const repo = project({
      a: wants,
      b: wants,
      rules: { sharedArtifacts: ['deps.json', { path: 'deps.lock', regenerate: 'node lock.js' }] },
      files: {
        'deps.json': manifest('base'),
        'deps.lock': 'base',
        'lock.js':
          "fs = require('fs'); fs.writeFileSync('stray', ''); fs.writeFileSync('deps.lock', Object.keys(require('./deps.json').dependencies).join());",
      },
    });
    for (const [task, name] of [
      ['a', 'x'],
      ['b', 'y'],
    ])
      await delivered(repo.worktree(task), task, { 'deps.json': manifest('base', name), 'deps.lock': `base,${name}` });
    await assertIntegrates(repo, ['a', 'b']);
    assert.deepEqual(
      [repo.read('deps.json'), repo.read('deps.lock'), repo.exists('stray')],
      [manifest('base', 'x', 'y'), 'base,x,y', false],
    );
  });

  it("get git's merge in a structured file, and a finding when regenerating fails", async () => {
    const repo = project({
      rules: { sharedArtifacts: ['c.yaml', { path: 'lock', regenerate: 'exit 3' }] },
      files: { 'c.yaml': 'a: 1\n' },
    });
    await delivered(repo, 'a', {}, { 'c.yaml': 'a: 1\nb: 1\n' });
    assert.equal(verdictOf(await gate(repo, 'a')), 'conflict regenerate_failed');
    repo.write({ 'c.yaml': 'a: 1\nb: 2\n' }).commit();
    assert.equal(verdictOf(await gate(repo, 'a')), 'conflict shared_write_clash');
  });
});
