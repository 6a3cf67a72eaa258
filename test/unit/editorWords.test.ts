import assert from 'node:assert/strict';
import manifest from '../../package.json';
import { editorWords } from '../../src/hosts/editor/rules/editorWords';
import { coloursFor } from '../../src/features/journal/rules/colours';
import { plannedBadge, writerBadge } from '../../src/features/status/rules/badges';

describe("a message in the editor's words", () => {
  const titles = manifest.contributes.commands.map(({ title }) => `Remit: ${title.replace('…', '')}`);

  it('names a command that the palette has, for each step that it rewords', () => {
    const steps =
      'acknowledge amend assign claim cleanup deliver doctor gate handoff integrate new next plan restore resume return settle share sign sync';
    for (const step of [...steps.split(' '), 'claim a --take-over', 'propose a --withdraw', 'share --off']) {
      const worded = editorWords(`"remit ${step} --task a"`);
      assert.ok(titles.includes(worded.slice(1, -1)), worded);
    }
  });

  for (const [terminal, editor] of [
    ['There is no task a. "remit status" lists them.', 'There is no task a. The Remit side bar lists them.'],
    ['Commit it first, or pass --no-commit.', 'Commit it first, or run "Remit: Integrate without Committing".'],
    ['Take it into a new worktree instead (--worktree).', 'Take it into a new worktree instead.'],
    ['Run "remit sync --reopen a".', 'Run "remit sync --reopen a".'],
    ['Run "remit constructor" or "git pull".', 'Run "remit constructor" or "git pull".'],
  ]) {
    it(`turns ${terminal} into ${editor}`, () => assert.equal(editorWords(terminal), editor));
  }
});

describe('the signs of a session', () => {
  it('keeps a colour while the session is shown, and reuses one that is free', () => {
    const first = coloursFor(['a', 'b', 'c'], new Map(), 3);
    assert.deepEqual(
      [...coloursFor(['c', 'a', 'd', 'e'], first, 3)],
      [
        ['a', 0],
        ['c', 2],
        ['d', 1],
        ['e', 0],
      ],
    );
  });

  it('gives each agent a letter of its own, and counts several writers', () => {
    const agents = ['claude', 'codex', 'copilot', 'cursor', 'gemini'].map((agent) => ({ agent, name: `${agent}-12` }));
    assert.deepEqual(
      agents.map((writer) => writerBadge([writer])),
      ['C2', 'X2', 'P2', 'U2', 'G2'],
    );
    assert.deepEqual([writerBadge(agents), writerBadge([{ agent: null, name: 'Ann "Lee"' }])], ['5×', 'AL']);
  });

  it('tells a planned file from a claimed one, in any script', () => {
    assert.deepEqual(['CA', '王小', '42', 'İS'].map(plannedBadge), ['ca', '王○', '4○', 'İ○']);
  });
});
