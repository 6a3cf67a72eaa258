import assert from 'node:assert/strict';
import { noteEdits } from '../../src/features/edits/note';
import { as, claim, project } from '../support/gate';

const FILES = Array.from({ length: 300 }, (_, n) => `node_modules/p/${n}.js`);

function assertShort({ stdout, stderr }, rest: number) {
  assert.ok(stdout.split('\n').length < 70, stdout + stderr);
  assert.match(stdout, new RegExp(`… and ${rest} more\\. \\S`));
}

describe('with hundreds of files that git does not ignore', () => {
  async function installed() {
    const repo = await claim(project({ a: { acceptance: [{ review: 'It reads well' }] } }), 'a');
    repo.write(Object.fromEntries(FILES.map((file) => [file, file])));
    noteEdits(await as(repo, 'a'), FILES);
    return repo;
  }

  it('text counts the rest, and JSON lists them all', async () => {
    const repo = await installed();
    assertShort(repo.remit('deliver'), 260);
    const gated = repo.remit('gate a');
    assertShort(gated, 290);
    assert.match(gated.stdout, /review_unsigned/);
    assert.equal(repo.remit('gate a --json').json.findings.length, 301);
    repo.remit('resume');
    assertShort(repo.remit('handoff --to bob'), 260);
  });

  it('a commit and a branch are judged in a few lines, the refused files first', async () => {
    const repo = await installed();
    repo.write(Object.fromEntries(FILES.slice(0, 50).map((file) => [`a/${file}`, '']))).git('add', '-A');
    const staged = repo.remit('check --staged --task a');
    assertShort(staged, 310);
    assert.match(staged.stdout, /^outside/);
    assertShort(repo.remit('check --staged --hook --task a'), 259);
    repo.git('checkout', '-q', '-b', 'work');
    repo.commit();
    for (const GITHUB_ACTIONS of ['', 'true'])
      assertShort(repo.remit('check --base main --task a', { env: { GITHUB_ACTIONS } }), 260);
  });

  it('ignoring them, as the delivery advises, takes them out of the next package', async () => {
    const repo = await installed();
    assert.match(repo.remit('deliver').stdout, /have git ignore them/);
    repo.write({ '.git/info/exclude': 'node_modules/\n' });
    assert.deepEqual(repo.remit('deliver --json').json.artifacts, []);
  });
});
