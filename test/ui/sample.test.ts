import { createSample } from '../../scripts/lib/sample.mjs';
import { eventually, openWindow } from '../support/editor';
import { tempDir } from '../support/repos';

describe('the sample that npm start opens, on screen', () => {
  it('lets a person take the four steps that npm start suggests', async function () {
    this.timeout(300_000);
    const window = await openWindow(createSample(tempDir()));
    const { editor, explorer, quickInput, sidebar, statusBar, toasts } = window;
    const editAndSave = async (file) => {
      await editor.open(file);
      await editor.type('// Mine.\n');
      await editor.save();
    };

    await eventually(() => explorer.tooltip('src/cart/cart.js'), /cart-agent/);

    await editAndSave('src/checkout/checkout.js');
    await toasts.click('checkout-api', 'Start');
    await eventually(statusBar.texts, /checkout-api/);

    await editAndSave('src/cart/cart.js');
    await toasts.waitFor('cart-agent');

    await sidebar.open('Remit');
    await eventually(sidebar.rows, /checkout-api.*alice/);
    await window.command('Remit: Create Delivery Package');
    await quickInput.pick('Continue with');
    await quickInput.waitFor('Summary');
    await quickInput.enter('Add a comment');
    await quickInput.waitFor('not covered');
    await quickInput.accept();
    const page = await window.webview();
    await eventually(() => page.locator('body').innerText(), /Add a comment[^]*src\/checkout\/checkout\.js/);
  });
});
