// The first release's command made test/fixtures/version1: `history.txt` is the repository, as `git fast-export` gives it,
// and `state` is its `.git/remit`. Every release must pass this test, so never make the fixtures again to mend it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { folderAt, PROJECT, tempDir } from '../support/repos';

const fixture = folderAt(path.join(PROJECT, 'test/fixtures/version1'));

function restored() {
  const repo = folderAt(tempDir());
  repo.git('init', '-q');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.root, input: fixture.read('history.txt') });
  repo.git('reset', '-q', '--hard');
  fs.cpSync(fixture.path('state'), repo.path('.git/remit'), { recursive: true });
  return repo;
}

const claimsIn = (repo) =>
  repo.remit('status --json').json.claims.map(({ task, owner, state }) => `${task} ${owner} ${state}`);

describe('format version 1', () => {
  it('opens as a whole ledger, with and without its checkpoint', () => {
    const repo = restored();
    const claims = ['search bob delivered', 'checkout dave active'].sort();
    assert.deepEqual(claimsIn(repo).sort(), claims);
    const log = repo.remit('log --limit 100 --json').json;
    assert.deepEqual([log.length, new Set(log.map(({ type }) => type)).size], [48, 29]);
    // This reads every event against the schema. A clock that is behind the fixture's is no fault of the format.
    assert.deepEqual(
      repo.remit('doctor --dry-run --json').json.findings.filter(({ code }) => code !== 'clock_jumped'),
      [],
    );

    repo.remove('.git/remit/ledger/0000000032.checkpoint');
    assert.deepEqual(claimsIn(repo).sort(), claims);
    assert.equal(repo.remit('next ADR --json').json.id, 'ADR-0003');
  });

  it('gives a package that the gate lands, with its proposal and decision', () => {
    const repo = restored();
    repo.git(
      'apply',
      '--index',
      fixture.path(`state/deliveries/${fs.readdirSync(fixture.path('state/deliveries'))[0]}/changes.patch`),
    );
    const { code, stdout } = repo.remit('integrate search');
    assert.equal(code, 0, stdout);
    assert.equal(repo.git('ls-tree', '-r', '--name-only', 'HEAD', 'search'), 'search/index.bin\nsearch/title.txt');
    assert.match(repo.read('progress.md'), /Discounts are done\.\nSearch is done\./);
    assert.match(repo.read('.remit/done/search.md'), /Match whole words/);
  });

  it('gives an offer that can be accepted', () => {
    const repo = restored().write({ 'checkout/pay.txt': 'by card\n' });
    const receiver = repo.worktree('erin');
    assert.equal(receiver.remit('handoff accept checkout --json').json.claim?.owner, 'erin');
    assert.equal(receiver.read('checkout/pay.txt'), 'by card\n');
  });
});
