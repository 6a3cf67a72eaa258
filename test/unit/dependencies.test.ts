import assert from 'node:assert/strict';
import path from 'node:path';
import { dueForRegenerating, setupReads } from '../../src/core/contracts/rules/lockFiles';
import { commandEffect, names } from '../../src/features/journal/rules/commandEffect';

describe("a package manager's command", () => {
  const FILES = [
    ...'package.json package-lock.json pnpm-lock.yaml yarn.lock .npmrc web/package.json web/src/a.js'.split(' '),
    ...'api/package.json Cargo.lock core/Cargo.toml go.mod go.sum pyproject.toml uv.lock'.split(' '),
  ];
  const ALL = 'web/package.json api/package.json';
  const CASES = [
    ['.', 'npm install left-pad', 'package.json package-lock.json'],
    ['web/src', 'npm i -D a@1', 'package.json package-lock.json web/package.json'],
    ['.', 'npm --prefix api uninstall a', 'package.json package-lock.json api/package.json'],
    ['.', 'npm install -w web a', `package.json package-lock.json ${ALL}`],
    ['api', 'pnpm --filter=web add a', `package.json pnpm-lock.yaml ${ALL}`],
    ['.', 'yarn workspace web remove a', `package.json yarn.lock ${ALL}`],
    ['.', 'cargo +nightly add serde --manifest-path core/Cargo.toml', 'Cargo.lock core/Cargo.toml'],
    ['core', 'go get example.com/a', 'go.mod go.sum'],
    ['.', 'uv add --dev pytest', 'pyproject.toml uv.lock'],
    ...['install', 'install -w web', 'install --omit dev', 'i -g a', 'i --no-save a', 'run add a'].map((rest) => [
      '.',
      `npm ${rest}`,
      '',
    ]),
  ];
  for (const [cwd, line, expected] of CASES) {
    it(`in ${cwd}, "${line}" names ${expected || 'nothing'}`, () => {
      const [program, ...args] = line.split(' ');
      const { named, writes } = commandEffect([{ program, args, cwd, wildcards: [], outputs: [], git: {} }]);
      const targets = named.map((target) => ({ ...target, path: path.posix.join(cwd, target.path) }));
      const found = FILES.filter((file) => targets.some((target) => names(target, file, false)));
      assert.deepEqual([writes, found.join(' ')], [true, expected]);
    });
  }
});

describe('a change of files', () => {
  it('calls for setup if it is of a manifest, a lock file or a file that the command names', () => {
    const reads = setupReads('cd web && npm ci && sh ./tools/prepare.sh "seed data.sql"');
    const read = ['web/package.json', 'uv.lock', 'requirements-dev.txt', 'requirements/a.in', 'a/pom.xml'];
    const named = ['web/tools/prepare.sh', 'web/seed data.sql'];
    const others = ['web/index.js', '.github/workflows/ci.yml', 'docs/requirements.md'];
    assert.deepEqual([...read, ...named, ...others].filter(reads), [...read, ...named]);
  });

  it('calls for regenerating a known lock file only if it is of that file or its manifests', () => {
    const artifacts = ['package-lock.json', 'web/package-lock.json', 'crates/*/Cargo.lock', 'api.ts'];
    const due = (file) =>
      dueForRegenerating(
        artifacts.map((pattern) => ({ path: pattern })),
        [file],
      ).map((artifact) => artifact.path);
    for (const file of ['README.md', 'Cargo.toml']) assert.deepEqual(due(file), ['api.ts']);
    for (const file of ['package-lock.json', 'packages/a/package.json'])
      assert.deepEqual(due(file), ['package-lock.json', 'api.ts']);
    assert.deepEqual(due('web/package.json'), ['web/package-lock.json', 'api.ts']);
    assert.deepEqual(due('crates/a/Cargo.toml'), ['crates/*/Cargo.lock', 'api.ts']);
  });
});
