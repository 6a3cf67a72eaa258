import path from 'node:path';
import type { Page } from 'playwright-core';
import { until } from '../repos';
import type { DrivenWindow } from './drivers';
import { Editor, Explorer } from './files';
import { Problems, Sidebar, StatusBar, Terminal } from './panels';
import { ContextMenu, Dialog, QuickInput, Toasts } from './prompts';
import { LIMIT } from './waiting';

/**
 * One editor window, as a person sees it. A method that acts waits for its target. One that reads gives what is on the
 * screen at that moment, so pass it to `eventually`. Files are named from the opened folder, or by absolute path.
 */
export class Workbench {
  readonly page: Page;
  readonly logs: string;
  readonly close: () => Promise<void>;

  readonly contextMenu = new ContextMenu(this);
  readonly dialog = new Dialog(this);
  readonly editor = new Editor(this);
  readonly explorer = new Explorer(this);
  readonly problems = new Problems(this);
  readonly quickInput = new QuickInput(this);
  readonly sidebar = new Sidebar(this);
  readonly statusBar = new StatusBar(this);
  readonly terminal = new Terminal(this);
  readonly toasts = new Toasts(this);

  constructor(
    { page, logs, close }: DrivenWindow,
    private readonly root: string,
  ) {
    this.page = page;
    this.logs = logs;
    this.close = close;
    page.setDefaultTimeout(LIMIT);
  }

  resolve = (file: string) => path.resolve(this.root, file);

  /** Waits until the workbench is drawn and knows the installed extensions. Remit may still be reading the folder. */
  async ready() {
    const hasMark = () => performance.getEntriesByName('code/didLoadExtensions').length > 0;
    await this.page.waitForFunction(hasMark, undefined, { polling: 100 });
    await this.page.locator('.monaco-workbench .statusbar').waitFor();
    // Without a GPU, one spinner keeps a core busy.
    await this.page.addStyleTag({
      content: '*, ::before { animation: none !important; transition: none !important; }',
    });
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  /** Runs the palette's command with this title, such as `Remit: Start Session`. A closing ellipsis may be left out. */
  async command(title: string) {
    const bare = title.replace(/(…|\.{3})$/, '');
    const escaped = bare.replace(/[^\w\s]/g, '\\$&');
    await this.quickInput.search(`>${bare}`, new RegExp(`^${escaped}(…|\\.{3})?$`));
  }

  /** The content of the visible webview: a board, or a Markdown preview. */
  async webview() {
    const frame = this.page.locator('iframe.webview.ready:visible').last().contentFrame();
    await until(() => frame.locator('#active-frame').count(), LIMIT);
    return frame.locator('#active-frame').contentFrame();
  }

  async screenshot(file: string) {
    await this.page.screenshot({ path: file });
  }
}
