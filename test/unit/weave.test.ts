// Real code is full of equal lines. Sessions add and remove whole blocks of it, and each must get its own blocks back whole.
import assert from 'node:assert/strict';
import { stepOf } from '../../src/features/journal/rules/calls';
import { certainlyBy, undo } from '../../src/features/journal/rules/changes';
import { rebase } from '../../src/features/journal/rules/rebase';
import { applyStep } from '../../src/features/journal/rules/step';
import { joinTokens, textTokens } from '../../src/features/journal/rules/tokens';
import { bySessions, onDisk, weaveOf, withChanges } from '../../src/features/journal/rules/weave';
import { dice, RUNS, SEED } from '../support/seeded';

const SESSIONS = ['a', 'b', 'c'];
const BODY = [
  '    const app = make()\n',
  '    app.run()\n',
  '\n',
  '    expect(app.ok).toBe(true)\n',
  '    if (app) {\n      go()\n    }\n',
];

const STYLES = {
  'tests that end alike': (name, body) => `  it('${name}', () => {\n${body}    done()\n  })\n\n`,
  'functions that start alike too': (name, body) =>
    `/**\n * ${name}\n */\nfunction ${name}() {\n${body}    done()\n}\n\n`,
};

/** Plays random edits and commits, and gives the first version that is not as a list of whole blocks would have it. */
function faultIn(seed, block, withText) {
  const roll = dice(seed);
  let serial = 0;
  const fresh = () => block(`n${++serial}`, Array.from({ length: roll(4) }, () => BODY[roll(BODY.length)]).join(''));
  let blocks = Array.from({ length: 5 }, () => ({ text: fresh() }));
  const view = (sessions) =>
    `start\n\n${blocks.map(({ text, adder, remover }) => ((!adder || sessions.includes(adder)) && !sessions.includes(remover) ? text : '')).join('')}end\n`;
  let weave = weaveOf(textTokens(view([])));
  const log = [];

  for (let at = 1; at <= 9; at++) {
    const session = SESSIONS[roll(3)];
    const present = blocks.filter(({ remover }) => !remover);
    const chosen = present[roll(Math.min(3, present.length))];
    if (!chosen) break;
    const move = roll(2) === 0 && (chosen.adder ?? session) === session ? 'remove' : ['before', 'after'][roll(2)];
    const added = { text: fresh(), adder: session };
    if (move === 'remove') chosen.remover = session;
    else blocks.splice(blocks.indexOf(chosen) + Number(move === 'after'), 0, added);
    // An agent may take the blank line for the start of its block as well as for the end.
    const cut = move === 'after' ? roll(2) : 0;
    const written = { remove: '', before: added.text + chosen.text, after: chosen.text + added.text }[move];
    const text = { old: chosen.text.slice(0, chosen.text.length - cut), new: written.slice(0, written.length - cut) };
    weave = applyStep(
      weave,
      textTokens(view(SESSIONS)),
      stepOf([{ how: 'edit', session, end: at, ...(withText && text) }], at),
    );
    log.push(`${session} ${move} ${chosen.text.match(/n\d+/)}`);

    // Two sessions' blocks at a place where one was removed have no order of their own.
    const differs = (tokens, sessions) => sorted(joinTokens(tokens)) !== sorted(view(sessions));
    const other = SESSIONS[roll(3)];
    const rest = SESSIONS.filter((name) => name !== other);
    if (differs(withChanges(weave, bySessions([other])), [other])) return `the version of ${other}, after ${log}`;
    if (differs(onDisk(undo(weave, certainlyBy([other]), at + 0.5)), rest)) return `undoing ${other}, after ${log}`;
    if (roll(3) > 0) continue;
    weave = rebase(weave, withChanges(weave, bySessions([other])), at + 0.5, [other]);
    blocks = blocks.filter(({ remover }) => remover !== other);
    for (const kept of blocks) if (kept.adder === other) kept.adder = undefined;
    log.push(`commit ${other}`);
  }
  return undefined;
}

const sorted = (text) =>
  text
    .split(/(?=^ {2}it\(|^\/\*\*|^end)/m)
    .sort()
    .join('');

describe('the weave keeps blocks whole', () => {
  for (const [style, block] of Object.entries(STYLES)) {
    for (const withText of [true, false]) {
      it(`among ${style}, ${withText ? 'with' : 'without'} the text of the edits`, () => {
        const faults = Array.from({ length: 150 * RUNS }, (_, run) =>
          faultIn(SEED * 1e6 + run * 7919, block, withText),
        ).filter(Boolean);
        assert.deepEqual(
          faults.sort((a, b) => a.length - b.length).slice(0, 3),
          [],
          `${faults.length} runs: ${faults.slice(0, 3).join('; ')}`,
        );
      });
    }
  }
});
