import type { Locator } from 'playwright-core';
import { until } from '../repos';
import { Part } from './part';
import { LIMIT, outline, rowWith, type Text, textsOf } from './waiting';

/** The side bar and the trees in it. A row is named by its text, or by a list that leads down to it from a parent. */
export class Sidebar extends Part {
  /** Shows the view container whose activity-bar icon has this title. */
  async open(title: string) {
    const icon = this.page.locator(`.activitybar .action-item:has(.action-label[aria-label^="${title}"])`).first();
    if ((await icon.getAttribute('aria-expanded')) !== 'true') await icon.click();
    await icon.and(this.page.locator('.checked')).waitFor();
  }

  /** Folds a view away, which leaves more of the screen for the others. */
  async foldView(title: string) {
    const header = this.part.locator('.pane-header', { hasText: title });
    if ((await header.getAttribute('aria-expanded')) === 'true') await header.locator('.title').click();
  }

  /** Label and description of each row on the screen, indented by two spaces a level. */
  rows = async () => (await outline(this.all)).map(({ level, text }) => '  '.repeat(level - 1) + text);
  /** All that the side bar says, welcome views and messages included. */
  text = async () => (await textsOf(this.part)).join('');

  click = async (row: Text | Text[]) => (await this.row(row)).locator('.label-name').first().click();
  clickButton = (name: Text) => this.part.getByRole('button', { name }).first().click();

  async expand(name: Text | Text[]) {
    const row = await this.row(name);
    if ((await row.getAttribute('aria-expanded')) === 'false') await row.locator('.monaco-tl-twistie').click();
    await row.and(this.page.locator('[aria-expanded=true]')).waitFor();
  }

  /** The titles of the row's inline actions. */
  async actions(name: Text | Text[]) {
    const buttons = (await this.row(name)).locator('.actions .action-label');
    return buttons.evaluateAll((elements) => elements.map((element) => element.ariaLabel));
  }

  async clickAction(name: Text | Text[], action: Text) {
    const button = await until(async () => {
      // A row that is redrawn or moved loses the pointer, and with it its buttons.
      const row = await this.row(name);
      await row.hover();
      const found = row.getByRole('button', { name: action }).first();
      await found.click({ timeout: 2000, trial: true });
      return found;
    }, LIMIT);
    await button.click();
  }

  async contextMenu(name: Text | Text[], item?: Text) {
    await (await this.row(name)).click({ button: 'right' });
    if (item) await this.window.contextMenu.choose(item);
  }

  private async row(name: Text | Text[]): Promise<Locator> {
    const names = [name].flat();
    if (names.length === 1) return rowWith(this.all, names[0]);
    await this.expand(names.slice(0, -1));
    const parent = await this.row(names.slice(0, -1));
    const level = Number(await parent.getAttribute('aria-level')) + 1;
    const index = await parent.getAttribute('data-index');
    const children = parent.locator(`xpath=../*[@aria-level=${level} and @data-index>${index}]`);
    return rowWith(children, names.at(-1)!);
  }

  private get part() {
    return this.page.locator('.part.sidebar');
  }

  private get all() {
    return this.part.locator('.monaco-list-row:visible');
  }
}

export class StatusBar extends Part {
  /** Remit's items. `kind` is the background: `plain`, `warning` or `error`; `label` is what a screen reader says. */
  items = () =>
    this.all.evaluateAll((items: HTMLElement[]) =>
      items.map((item) => ({
        text: item.innerText.replace(/\s+/g, ' ').trim(),
        label: item.ariaLabel,
        kind: /\b(warning|error)-kind\b/.exec(item.className)?.[1] ?? 'plain',
      })),
    );

  texts = () => textsOf(this.all);
  click = (text: Text) => this.all.filter({ hasText: text }).first().click();

  private get all() {
    return this.page.locator('.statusbar-item[id*="remit" i]:visible');
  }
}

export class Problems extends Part {
  /** A row for each file, and under it one for each problem, which ends in `[Ln 3, Col 1]`. Opens the panel. */
  rows = async () => {
    const panel = this.page.locator('.markers-panel');
    if (!(await panel.isVisible())) await this.window.command('View: Focus Problems (Errors, Warnings, Infos)');
    return (await outline(panel.locator('.monaco-list-row'))).map(({ text }) => text);
  };
}

export class Terminal extends Part {
  /** Types a line into the terminal, which is opened if none shows. It does not wait for the command to end. */
  async run(line: string) {
    if (!(await this.screen.isVisible())) await this.window.command('Terminal: Create New Terminal');
    await this.screen.locator('.xterm-rows', { hasText: /\S/ }).waitFor();
    await this.screen.locator('textarea').focus();
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press('Enter');
  }

  /** The lines that are on the screen. */
  text = async () => {
    const lines = await this.screen.locator('.xterm-rows > div').allTextContents();
    return lines
      .map((line) => line.replaceAll('\u00a0', ' ').trimEnd())
      .join('\n')
      .trimEnd();
  };

  private get screen() {
    return this.page.locator('.terminal-wrapper.active .xterm:visible').first();
  }
}
