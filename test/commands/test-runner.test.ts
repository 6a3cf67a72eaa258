import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { folderAt, PROJECT, tempDir } from '../support/repos';

/** Runs the real test script in a project that has only `files` for tests, and gives its verdict. */
function npmTest(words, files, env = {}) {
  const project = folderAt(tempDir()).write({ 'esbuild.js': '', ...files });
  for (const name of ['scripts', 'package.json', 'package-lock.json']) {
    fs.cpSync(path.join(PROJECT, name), project.path(name), { recursive: true });
  }
  project.write({ '.mocharc.json': fs.readFileSync(path.join(PROJECT, '.mocharc.json')) });
  fs.symlinkSync(path.join(PROJECT, 'node_modules'), project.path('node_modules'), 'junction');
  const { status, stdout } = spawnSync(process.execPath, ['scripts/test.mjs', ...words], {
    cwd: project.root,
    env: { ...process.env, REMIT_TEST_EDITOR: 'none', REMIT_TEST_REQUIRE_EDITOR: '', ...env },
    encoding: 'utf8',
  });
  return { verdict: [status, stdout.trim().split('\n').at(-1)], stdout };
}

describe('npm test', () => {
  const passing = { 'test/unit/a.test.ts': `it('passes', () => {});` };

  it('adds up the suites in its last line', () => {
    const mixed = { 'test/commands/a.test.ts': `it('passes', () => {}); it.skip('waits'); it('fails', () => oops);` };
    assert.deepEqual(npmTest(['unit', 'commands'], { ...passing, ...mixed }).verdict, [1, '2 passed, 1 failed']);
  });

  it('fails a suite that ends early, a suite without tests and a failed type check', () => {
    const files = { 'test/unit/a.test.ts': 'process.exit(0);', 'tsconfig.json': '{"files": ["missing.ts"]}' };
    assert.deepEqual(npmTest(['types', 'unit', 'commands'], files).verdict, [1, '0 passed, 3 failed']);
  });

  it('says what it skipped for want of an editor, which fails only where one is required', () => {
    const { verdict, stdout } = npmTest(['unit', 'ui'], passing);
    assert.deepEqual(verdict, [0, '1 passed, 0 failed']);
    assert.match(stdout, /SKIPPED the ui tests/);
    assert.deepEqual(npmTest(['ui'], {}, { REMIT_TEST_REQUIRE_EDITOR: '1' }).verdict, [1, '0 passed, 1 failed']);
  });
});
