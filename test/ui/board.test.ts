import assert from 'node:assert/strict';
import { eventually, openWindow } from '../support/editor';
import { bookshop, contract } from '../support/repos';

const HOSTILE = '<img src=x onerror=alert(1)> [a](command:b) $(bug)';

describe('the board, on screen', () => {
  it('follows the work, keeps its place, and opens things by mouse and by keyboard', async function () {
    this.timeout(400_000);
    const others = Array.from({ length: 46 }, (_, n) =>
      contract({ id: `task-${n + 10}`, exclusivePaths: [`lib/${n}/`] }),
    );
    const repo = bookshop({
      '.remit/tasks/others.json': `[${others}]`,
      '.remit/tasks/hostile.json': contract({
        id: HOSTILE,
        owner: '<b>eve</b>',
        exclusivePaths: ['eve/'],
        dependsOn: ['cart-model'],
      }),
    });
    const window = await openWindow(repo.root);
    const { keyboard } = window.page;
    let page;
    const show = async () => {
      await window.command('Remit: Show Board');
      await eventually(window.editor.title, 'Remit Board');
      page = await window.webview();
    };
    const lane = (task) => page.getByRole('row').filter({ has: page.getByRole('button', { name: task, exact: true }) });
    const labels = (items) => items.evaluateAll((all) => all.map((item) => item.ariaLabel));
    const itemsOf = (task) => () => labels(lane(task).getByRole('button'));
    const focused = () => labels(page.locator('.item:focus'));
    const scrolled = () => page.locator('.scroller').evaluate((element) => element.scrollTop);

    await show();
    await eventually(() => page.getByRole('rowheader').count(), 50);
    await eventually(itemsOf(HOSTILE), [HOSTILE, 'blocked', 'waits for cart-model']);
    await lane(HOSTILE).getByRole('button').first().hover();
    await eventually(() => page.locator('.tooltip').innerText(), /<img src=x[^]*<b>eve<\/b>/);
    assert.equal(await page.locator('img, a, b').count(), 0);
    await assert.rejects(
      page.locator('main').evaluate((main) => (main.innerHTML = '<b></b>')),
      /TrustedHTML/,
    );

    await page.getByRole('textbox', { name: 'Filter tasks' }).fill('agent');
    await eventually(() => labels(page.getByRole('rowheader')), ['cart-model, ready', 'search, ready']);
    await page.getByRole('textbox').clear();
    await keyboard.press('Tab');
    await eventually(focused, ['cart-model']);
    await keyboard.press('ArrowDown');
    await keyboard.press('End');
    await eventually(focused, ['waits for cart-model']);
    await keyboard.press('Home');
    await keyboard.press('Control+End');
    await keyboard.press('ArrowUp');
    await eventually(focused, ['task-55']);
    const top = await scrolled();
    assert.ok(top > 0);

    repo.remit('claim cart-model');
    await eventually(itemsOf('cart-model'), /^cart-model\nactive\nClaimed, .*$/);
    assert.deepEqual([await focused(), await scrolled()], [['task-55'], top]);

    await keyboard.press('Enter');
    await eventually(window.editor.title, 'others.json');
    repo.remit('claim checkout-api');
    repo.append('src/cart/cart.js', '// Discounts.\n');
    repo.remit('deliver --task cart-model --summary Discounts');
    await show();
    await eventually(itemsOf('cart-model'), /Delivered: passed locally, .*\npassed locally\nnot verified$/);
    await eventually(focused, ['task-55']);
    assert.ok((await scrolled()) > 0);

    await lane('checkout-api').locator('.route.drift.target').waitFor();
    await lane('checkout-api').getByRole('button', { name: 'src/cart/cart.js changed' }).click();
    await eventually(window.editor.title, /cart\.js \(drift/);

    await show();
    await lane('cart-model')
      .getByRole('button', { name: /^Delivered/ })
      .click();
    await eventually(window.editor.title, /DELIVERY\.md/);

    await show();
    const selected = () => window.page.locator('.sidebar .monaco-list-row.selected').allInnerTexts();
    await lane('checkout-api').getByRole('button', { name: 'active' }).click();
    await eventually(selected, /checkout-api/);
    await lane('cart-model').getByRole('button', { name: 'not verified' }).click();
    await eventually(selected, /cart-model\s*waits for the gate/);

    // A finding that no run of the gate has recorded shows in both, in the same words.
    repo.write({ 'test/cart/cart.test.js': "throw new Error('broken');\n" });
    repo.remit('deliver --task cart-model');
    await eventually(selected, /cart-model\s*check failed/);
    await eventually(itemsOf('cart-model'), /^failed locally\nnot verified\ncheck failed$/m);
  });
});
