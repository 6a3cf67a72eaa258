import assert from 'node:assert/strict';
import { integrationText } from '../../src/core/contracts/rules/edit';
import { parseIntegration } from '../../src/core/contracts/rules/parse';
import { NO_INTEGRATION } from '../../src/core/contracts/rules/types';
import { proposeSetup } from '../../src/features/setup/rules/proposeSetup';

const propose = (names, contents = {}) => proposeSetup([...names, ...Object.keys(contents)], (file) => contents[file]);
const scripts = (scripts) => ({ 'package.json': `\uFEFF${JSON.stringify({ scripts })}` });

describe('proposing a setup', () => {
  it('proposes a file that reads back', () => {
    const names = [
      'package-lock.json',
      'CHANGELOG.md',
      'docs/progress.md',
      'src/status.md',
      'docs/adr/ADR-0001-cents.md',
    ];
    const locks = ['web/yarn.lock', '$(x)/go.sum', 'test/fixtures/a/Cargo.lock'];
    const { integration } = propose([...names, ...locks], scripts({ test: 'mocha', lint: 'eslint .' }));
    assert.deepEqual(integration, {
      sharedArtifacts: [
        { path: 'CHANGELOG.md' },
        { path: 'docs/progress.md' },
        { path: 'package-lock.json', regenerate: 'npm install --package-lock-only' },
        { path: 'web/yarn.lock', regenerate: 'cd web && yarn install' },
        { path: '$(x)/go.sum' },
      ],
      checks: { test: 'npm test', lint: 'npm run lint' },
      globalChecks: ['test', 'lint'],
      counters: { ADR: { format: 'ADR-{n:4}', scan: ['docs/adr/'] } },
      setup: 'npm ci',
    });
    assert.deepEqual(parseIntegration(integrationText(integration), { root: '/shop' }), {
      integration: { ...NO_INTEGRATION, ...integration },
      problems: [],
    });
  });

  for (const [name, names, contents, checks, setup] of [
    ['an empty repository', [], {}, {}],
    ['a broken manifest', [], { 'package.json': '[{' }, {}],
    [
      'scripts that are no checks',
      [],
      scripts({ test: 'echo "Error: no test specified"', lint: 'eslint --fix .' }),
      {},
    ],
    ['pnpm', ['pnpm-lock.yaml'], scripts({ test: 'x' }), { test: 'pnpm test' }, 'pnpm install --frozen-lockfile'],
    ['modern yarn', ['yarn.lock', '.yarnrc.yml'], scripts({}), {}, 'yarn install --immutable'],
    [
      'two languages',
      ['Cargo.toml', 'go.mod'],
      {},
      { test: 'cargo test --workspace', 'test-go': 'go test ./...', lint: 'go vet ./...' },
    ],
    [
      'uv',
      ['uv.lock', 'tests/test_a.py'],
      { 'pyproject.toml': '[tool.ruff]' },
      { test: 'uv run pytest', lint: 'uv run ruff check' },
      'uv sync',
    ],
    [
      'make',
      ['Cargo.toml'],
      { Makefile: 'check := 1\ntest:\n\tx\nlint: a\n' },
      { test: 'cargo test --workspace', lint: 'make lint' },
    ],
  ]) {
    it(`finds the checks of ${name}`, () => {
      const { integration } = propose(names, contents);
      assert.deepEqual([integration.checks, integration.setup], [checks, setup]);
    });
  }

  it('finds the agents in use', () => {
    const names = ['CLAUDE.md', '.cursor/rules/a.mdc', '.github/copilot-instructions.md', 'examples/GEMINI.md'];
    assert.deepEqual(propose(names).agents, ['claude', 'cursor', 'copilot']);
  });
});
