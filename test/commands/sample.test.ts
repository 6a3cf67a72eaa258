import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { run } from '../../scripts/lib/project.mjs';
import { createSample } from '../../scripts/lib/sample.mjs';
import { folderAt, PROJECT, tempDir } from '../support/repos';

describe('the sample that npm start opens', () => {
  it('has two sessions that share a file, and leaves checkout-api to the person', () => {
    const shop = folderAt(createSample(tempDir()));
    const { sessions } = shop.remit('status --json').json;
    assert.deepEqual(
      sessions.map(({ name, title, files }) => [name, title, files.map(({ path, unsure }) => (unsure ? '?' : path))]),
      [
        ['claude-1', 'Add percentage discounts', ['src/cart/cart.js', 'src/index.js']],
        ['codex-1', 'Search by author', ['src/index.js', 'src/search/search.js']],
      ],
    );
    assert.equal(shop.remit('claim checkout-api').code, 0);
  });

  it('gives a tour of sessions, a refusal and a package where there is no editor', () => {
    const script = `import('${pathToFileURL(PROJECT)}/scripts/lib/tour.mjs').then(({ tour }) => tour(process.argv[1]))`;
    const output = run(process.execPath, ['-e', script, createSample(tempDir())], { stdio: 'pipe' });
    assert.match(
      output,
      /claude-1 .*discount[^]*Committed 2 files of codex-1[^]*foreign +src\/cart\/cart\.js[^]*passed +node --test/,
    );
  });
});
