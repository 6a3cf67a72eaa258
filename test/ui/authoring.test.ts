import { eventually, openWindow } from '../support/editor';
import { bookshopFolder } from '../support/repos';

describe('authoring in Restricted Mode, in a folder without git', () => {
  let window;

  before(async () => {
    const folder = bookshopFolder().write({ '.remit/tasks/gifts.yaml': 'owner: dana\n' });
    window = await openWindow(folder.root, { restricted: true });
  });

  it('marks a misspelt path as it is typed', async () => {
    await window.editor.open('.remit/tasks/gifts.yaml');
    await window.editor.type('exclusivePaths: dcos/api.md');
    await eventually(window.problems.rows, /Did you mean "docs\/api.md"\?.*\[Ln 2, Col 17\]/);
  });

  it('opens the walkthrough, and ticks the steps that have happened', async () => {
    const ticked = () => window.page.locator('.getting-started-step:has(.complete) .step-title').allTextContents();
    await window.command('Remit: Open Walkthrough');
    await eventually(ticked, ['Tasks: set up the workspace']);
    await window.editor.open('docs/glossary.md');
    await window.editor.type('x');
    await window.editor.save();
    await window.command('Remit: Open Walkthrough');
    await eventually(ticked, ['Tasks: set up the workspace', 'Tasks: see a warning']);
  });
});
