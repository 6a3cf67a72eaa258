import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { run } from '../../scripts/lib/project.mjs';
import { createSample } from '../../scripts/lib/sample.mjs';
import { folderAt, PROJECT, tempDir } from '../support/repos';

describe('the sample that npm start opens', () => {
  it('has two claims with work in them, and leaves checkout-api to the person', () => {
    const shop = folderAt(createSample(tempDir()));
    const claims = shop.remit('status --json').json.claims.map(({ task, state }) => `${task} ${state}`);
    assert.deepEqual(claims, ['cart-model active', 'search active']);
    assert.equal(shop.git('diff', '--name-only'), 'src/cart/cart.js\nsrc/search/search.js');
    assert.equal(shop.remit('claim checkout-api').code, 0);
  });

  it('gives a tour of owners, a refusal and a package where there is no editor', () => {
    const script = `import('${pathToFileURL(PROJECT)}/scripts/lib/tour.mjs').then(({ tour }) => tour(process.argv[1]))`;
    const output = run(process.execPath, ['-e', script, createSample(tempDir())], { stdio: 'pipe' });
    assert.match(output, /checkout\.js .*alice[^]*foreign +src\/cart\/cart\.js[^]*passed +node --test/);
  });
});
