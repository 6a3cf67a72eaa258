import assert from 'node:assert/strict';
import { withoutDropped } from '../../src/features/claims/cli/newFromFile';
import { as, project } from '../support/gate';

const TASKS = `---
# not a heading
---
# Tasks: Gift cards

See [the plan](./plan.md), https://example.com/a/b.html, example.com/c.html and specs/gifts/tasks.md, in specs/gifts/.
- [ ] T001 [P] Add src/gifts/card.ts, and/or \`app/(shop)/[id]/page.tsx\` (with Node.js/Next.js), all under src/.
- [ ] T002 Change **other.txt** and a\\file.txt:12; note it in page.md. Make assets/gifts/ and \`docs/Gift cards.md\`.
- [ ] T003 Not /etc/app/x.conf, ../up/x.ts, ~/x/y.ts, C:\\x\\y.ts, dist/out.js or GET /api/gifts/.
`;

describe('remit new --from', () => {
  it('takes the paths that a task could claim, and says how to narrow them', async () => {
    const repo = project({ files: { 'specs/gifts/tasks.md': TASKS, '.gitignore': 'dist/\n' } });
    const { json } = repo.remit('new gifts b --from specs/gifts/tasks.md --json');
    const { terms } = (await as(repo)).snapshot.planned.find(({ file }) => file === json.file);
    const paths = [
      'b/',
      'src/gifts/card.ts',
      'app/(shop)/[id]/page.tsx',
      'other.txt',
      'a/file.txt',
      'assets/gifts/',
      'docs/Gift cards.md',
    ];
    assert.deepEqual([terms.title, terms.exclusivePaths, json.exclusivePaths], ['Tasks: Gift cards', paths, paths]);
    assert.match(json.messages[0], /Delete those from exclusivePaths in .remit\/tasks\/gifts.yaml/);

    assert.match(repo.remit('new none --from other.txt').stderr, /names no path/);
    assert.ok(!repo.exists('.remit/tasks/none.yaml'));
  });

  it('drops the numbers that the person types, and takes no other answer', () => {
    const kept = (answer) => withoutDropped([...'abcde'], answer)?.join('');
    assert.deepEqual(['', '1, 3-4', '6', '0', 'n', '3-2'].map(kept), [
      'abcde',
      'be',
      undefined,
      undefined,
      undefined,
      undefined,
    ]);
  });
});
