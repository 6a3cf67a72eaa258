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

  for (const [name, given, chosen, others] of [
    [
      'parts, where there is no whole',
      { 'lint:md': 'a', 'test:unit': 'b', 'test:e2e': 'c', build: 'd' },
      'lint-md test-unit',
    ],
    [
      'no variants of a plain test',
      { test: 'a', 'test:bun': 'b', 'test:all': 'c', 'test:types': 'tsc' },
      'test test-types',
    ],
    [
      'a stand-in for a test that watches',
      { test: 'jest --watch', 'test:ci': 'jest --watch=false', 'test:x': 'a' },
      'test-ci',
    ],
    [
      'none that fixes through another',
      { lint: 'yarn tidy', tidy: 'eslint --fix', check: 'npm run fix', fix: 'a' },
      '',
    ],
    ['none that watches or writes', { test: 'ng test', 'test:a': 'jest -u', types: 'tsc -w', format: 'oxfmt' }, ''],
    ['a format that only checks', { format: 'prettier --check .', 'lint:fix': 'a' }, 'format'],
    ['none that another runs', { test: 'a', pretest: 'run-s lint:*', 'lint:js': 'b', 'lint:md': 'c' }, 'test'],
    ['one of two that run each other', { test: 'pnpm lint', lint: 'npm -s test' }, 'test'],
    ["a script beside Bun's own runner", { test: 'a', check: 'bun test' }, 'test check'],
    ['no name that a shell would read', { 'lint:$(x)': 'a', 'test:a b': 'b' }, ''],
    [
      'only the script that gathers the parts',
      { validate: './all.sh', 'lint:md': 'a', 'test:a': 'b', 'test:left-out': 'c', typecheck: 'tsc' },
      'typecheck validate',
      { 'all.sh': '# npm run typecheck\r\nnpm run lint:md\r\nnpm run test:a\r\n' },
    ],
    [
      "none that fixes in a workspace's members",
      { lint: 'pnpm -r lint', check: 'pnpm -r test', test: 'a' },
      'test check',
      { 'api/package.json': '{"scripts": {"lint": "eslint --fix", "test": "b"}}' },
    ],
    [
      'no make target that rewrites',
      {},
      'check',
      { Makefile: 'lint: tidy\ntidy:\n\tblack .\ntest:\n\tx\ncheck: test\n' },
    ],
  ]) {
    it(`chooses ${name}`, () => {
      assert.equal(propose([], { ...scripts(given), ...others }).integration.globalChecks.join(' '), chosen);
    });
  }

  it('runs a script by its own name, and mypy on the files that the project lists', () => {
    const contents = {
      ...scripts({ 'lint:md': 'a' }),
      'pyproject.toml': '[tool.mypy]\r\nstrict = true\r\nfiles = ["src"]',
    };
    assert.deepEqual(propose([], contents).integration.checks, { 'lint-md': 'npm run lint:md', typecheck: 'mypy' });
  });

  for (const [name, shared, others] of [
    [
      'notes on the work',
      ['.ai/progress.md', '.ai/glossary.md', '.planning/STATE.md', '.claude/memory/todo.md', 'docs/glossary.md'],
      ['.claude/commands/status.md', '.ai/history', 'src/glossary.md', 'state.md', 'kits/a/.ai/progress.md'],
    ],
    [
      'no page of a site',
      ['CHANGES.rst', 'docs/progress.md'],
      ['docs/conf.py', 'docs/changes.rst', 'docs/history.rst'],
    ],
    ["a site's changelog, if it is the only one", ['docs/release-notes.md'], ['mkdocs.yml', 'docs/glossary.md']],
    [
      "the project's own lock files",
      ['bun.lock', 'services/api/go.sum'],
      ['benchmarks/jsx/yarn.lock', 'runtime-tests/deno/deno.lock', 'book/ch1/step1/Cargo.lock'],
    ],
    ['a deep lock file, if it is the first', ['src/apps/web/yarn.lock'], []],
  ]) {
    it(`shares ${name}`, () => {
      const { sharedArtifacts } = propose([...shared, ...others]).integration;
      assert.deepEqual(
        sharedArtifacts.map(({ path }) => path),
        shared,
      );
    });
  }

  it('finds the agents in use', () => {
    const names = ['CLAUDE.md', '.cursor/rules/a.mdc', '.github/copilot-instructions.md', 'examples/GEMINI.md'];
    assert.deepEqual(propose(names).agents, ['claude', 'cursor', 'copilot']);
  });
});
