import assert from 'node:assert/strict';
import { hintsFromEnvironment, resolveCaller, workingClaim } from '../../src/core/callers/rules/caller';
import { claimOf } from '../support/rules';

const DOCS = claimOf('docs', 'dan');
const CLAIMS = [
  claimOf('cart', 'ann'),
  claimOf('pay', 'bob', { id: 'pay-3', supersedes: ['pay-1', 'pay-2'] }),
  claimOf('release', 'ivy', { id: 'release-2', supersedes: ['release-1'] }),
  claimOf('mail', 'max', { worktree: 'elsewhere' }),
  DOCS,
];

const sessionOf = (hints, worktreeClaim = undefined) =>
  resolveCaller(hints, { claims: CLAIMS, worktreeClaim, integration: { owner: 'ivy' } });

describe("a caller's claim", () => {
  const rows = [
    ['is none without a hint', {}, undefined, {}],
    ["is the task worktree's without a hint", {}, DOCS, { task: 'docs', claim: 'docs-1' }],
    ['comes from the environment before the worktree', { envTask: 'pay' }, DOCS, { task: 'pay', claim: 'pay-3' }],
    [
      'comes from a binding before the environment',
      { binding: 'cart-1', envTask: 'pay' },
      DOCS,
      { task: 'cart', claim: 'cart-1' },
    ],
    [
      'comes from a named task before all else',
      { task: 'mail', binding: 'cart-1', envTask: 'pay' },
      DOCS,
      { task: 'mail', claim: 'mail-1' },
    ],
    ['is none when the named task is not claimed', { task: 'search', binding: 'cart-1' }, DOCS, { task: 'search' }],
    ["is none when the environment's task is not claimed", { envTask: 'search' }, DOCS, { task: 'search' }],
    ['is none when the bound claim has ended', { binding: 'cart-0' }, undefined, {}],
    [
      'comes from the next hint when the bound claim has ended',
      { binding: 'cart-0', envTask: 'pay' },
      DOCS,
      { task: 'pay', claim: 'pay-3' },
    ],
    [
      'is superseded after a takeover',
      { binding: 'pay-2' },
      DOCS,
      { task: 'pay', claim: 'pay-3', supersededBy: 'pay-3' },
    ],
    [
      'is superseded after two takeovers',
      { binding: 'pay-1' },
      undefined,
      { task: 'pay', claim: 'pay-3', supersededBy: 'pay-3' },
    ],
    [
      'stays superseded when the caller names the task',
      { task: 'pay', binding: 'pay-2' },
      undefined,
      { task: 'pay', claim: 'pay-3', supersededBy: 'pay-3' },
    ],
    [
      'is not superseded when the caller names another task',
      { task: 'cart', binding: 'pay-2' },
      undefined,
      { task: 'cart', claim: 'cart-1' },
    ],
    ['is not superseded for whoever took it over', { binding: 'pay-3' }, undefined, { task: 'pay', claim: 'pay-3' }],
  ];
  for (const [name, hints, worktreeClaim, expected] of rows) {
    it(name, () => {
      const { task, claim, supersededBy } = sessionOf(hints, worktreeClaim);
      assert.deepEqual(
        { task, claim: claim?.id, supersededBy: supersededBy?.id },
        { task: undefined, claim: undefined, supersededBy: undefined, ...expected },
      );
    });
  }
});

describe('a caller', () => {
  const rows = [
    ['is not the integrator by default', {}, false],
    ['is the integrator when it says so', { integrator: true }, true],
    ["is the integrator under the integration owner's claim", { binding: 'release-2' }, true],
    ["is not the integrator under another owner's claim", { binding: 'cart-1' }, false],
    ['does not become the integrator when the integration owner takes its claim over', { binding: 'release-1' }, false],
  ];
  for (const [name, hints, expected] of rows) it(name, () => assert.equal(sessionOf(hints).integrator, expected));

  it('keeps its kind of agent', () => assert.equal(sessionOf({ agent: 'claude' }).agent, 'claude'));
});

describe('the claim that a caller writes under', () => {
  const rows = [
    ['is its claim, held from this worktree', { task: 'cart' }, 'here', 'cart-1'],
    ['is none when the claim is held from another worktree', { task: 'mail' }, 'here', undefined],
    ['is none in a worktree that has no id yet', { task: 'cart' }, undefined, undefined],
    ['is none after a takeover, even in the same worktree', { binding: 'pay-2' }, 'here', undefined],
    ['is none for an outsider', {}, 'here', undefined],
  ];
  for (const [name, hints, worktree, expected] of rows) {
    it(name, () => assert.equal(workingClaim(sessionOf(hints), { worktree })?.id, expected));
  }
});

describe('hints from the environment', () => {
  const NONE = { envTask: undefined, binding: undefined, integrator: false };
  const rows = [
    ['are none when nothing is set', {}, NONE],
    ['are none when the variables are empty', { REMIT_TASK: '', REMIT_CLAIM: '', REMIT_INTEGRATOR: '' }, NONE],
    [
      'name the task, the claim and the integrator',
      { REMIT_TASK: 'cart', REMIT_CLAIM: 'pay-3', REMIT_INTEGRATOR: '1' },
      { envTask: 'cart', binding: 'pay-3', integrator: true },
    ],
    ['make no integrator of 0', { REMIT_INTEGRATOR: '0' }, NONE],
    ['make no integrator of "true"', { REMIT_INTEGRATOR: 'true' }, NONE],
  ];
  for (const [name, env, expected] of rows) it(name, () => assert.deepEqual(hintsFromEnvironment(env), expected));
});
