/**
 * The owner of every path. Building an index or compiling matchers is timed apart from the look-ups, and each run gets a
 * new index, so that none profits from the folders that an earlier one remembered.
 */
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import NpmCodeowners from 'codeowners';
import picomatch from 'picomatch';
import { PathIndex } from '../src/base/paths/pathIndex';
import { GithubOwners } from '../src/core/ownership/rules/githubOwners';
import { range } from './fixtures';
import { medianTime, optionalData, report } from './measure';

const OPTIONS = { ignoreCase: false };

realCodeowners('dd-trace-js', 20);
realCodeowners('integrations-extras', 500);
contracts(100, 10_000);
contracts(1000, 100_000);
growth(
  'folders',
  (i) => `packages/p${i}/src/`,
  (i) => `packages/p${i}/src/lib/index.ts`,
);
growth(
  'wildcards',
  (i) => `**/p${i}-*.ts`,
  (i) => `packages/p${i}/src/p${i}-index.ts`,
);

function realCodeowners(name: string, timesAsFast: number): void {
  const text = optionalData(`${name}.CODEOWNERS`);
  const all = text && optionalData(`${name}.paths.txt`)?.trim().split('\n');
  if (!text || !all) return;
  const scan = picomatchOwners(text);
  const codeowners = new GithubOwners(text);
  for (const file of all) assert.deepEqual(codeowners.ownersOf(file), scan(file), file);

  for (const files of [all, all.slice(0, all.length / 10)]) {
    const value = medianTime(
      (index) => files.map((file) => index.ownersOf(file)),
      31,
      () => new GithubOwners(text),
    );
    const label = `${name}, ${files.length} paths`;
    const baseline = { name: 'picomatch', value: medianTime(() => files.map(scan), 5) };
    report({ name: label, value, baseline, goal: files === all ? { timesAsFast } : undefined });
    if (files === all)
      report({ name: label, value, baseline: { name: 'npm codeowners', value: npmTime(text, files) } });
  }
  report({
    name: `${name}, reading the rules`,
    value: medianTime(() => new GithubOwners(text)),
    baseline: { name: 'picomatch', value: medianTime(() => picomatchOwners(text), 3) },
  });
}

/** One precompiled matcher a rule, scanned from the last. */
function picomatchOwners(text: string): (file: string) => string[] {
  const rules = text
    .split('\n')
    .map((line) => line.replace(/(^|\s)#.*/, '').trim())
    .filter(Boolean)
    .map((line) => {
      const [pattern, ...owners] = line.split(/(?<!\\)\s+/);
      const body = pattern.replace(/^\/|\/$/g, '').replaceAll('\\ ', ' ');
      const glob = /\/./.test(pattern) ? body : `**/${body}`;
      const globs = pattern.endsWith('/') ? `${glob}/**/*` : pattern.endsWith('/*') ? glob : [glob, `${glob}/**/*`];
      return { owners, matches: picomatch(globs, { dot: true }) };
    });
  return (file) => rules.findLast((rule) => rule.matches(file))?.owners ?? [];
}

function npmTime(text: string, files: string[]): number {
  const folder = mkdtempSync(path.join(tmpdir(), 'remit-bench-'));
  writeFileSync(path.join(folder, 'CODEOWNERS'), text);
  const rules = new NpmCodeowners(folder);
  rmSync(folder, { recursive: true });
  return medianTime(() => files.map((file) => rules.getOwner(file)), 1);
}

function contracts(count: number, fileCount: number): void {
  const entries = () =>
    range(count, (i) => ({ value: i, patterns: [`src/m${i}/`, `test/m${i}/**/*.test.ts`, `!src/m${i}/d0/`] }));
  const perContract = fileCount / count;
  const files = range(fileCount, (i) => {
    const folder = `m${Math.floor(i / perContract)}/d${Math.floor(i / 10) % 5}`;
    return i % perContract < perContract / 2 ? `src/${folder}/f${i}.ts` : `test/${folder}/f${i}.test.ts`;
  });
  const matchers = entries().map(({ patterns: [folder, tests, excluded] }) =>
    picomatch([`${folder}**`, tests], { dot: true, ignore: `${excluded.slice(1)}**` }),
  );
  // Scanning for every file would take minutes.
  const sample = files.filter((_, i) => i % 101 === 0);
  const scan = (file: string) => matchers.findLastIndex((matches) => matches(file));
  const build = () => new PathIndex(entries(), OPTIONS);
  const index = build();
  for (const file of sample) assert.equal(index.find(file)[0] ?? -1, scan(file), file);

  report({
    name: `${count} contracts, ${fileCount} files`,
    value: medianTime((fresh) => files.map((file) => fresh.find(file)), 7, build),
    baseline: {
      name: 'picomatch, scaled from every 101st file,',
      value: (medianTime(() => sample.map(scan), 3) * files.length) / sample.length,
    },
  });
  report({ name: `${count} contracts, building the index`, value: medianTime(build) });
}

/** The same 20,000 look-ups, each in a folder of its own, among few patterns and among many. */
function growth(kind: string, pattern: (i: number) => string, file: (i: number) => string): void {
  const files = range(20_000, (i) => file(i % 100).replace('/src/', `/src/d${i}/`));
  const [few, many] = [100, 10_000].map((count) => {
    const index = new PathIndex(
      range(count, (i) => ({ patterns: [pattern(i)], value: i })),
      OPTIONS,
    );
    assert.deepEqual(index.find(files[7]), [7]);
    return (medianTime(() => files.map((name) => index.find(name)), 15) / files.length) * 1000;
  });
  report({
    name: `a look-up among 10,000 ${kind}`,
    value: many,
    unit: 'µs',
    baseline: { name: 'among 100', value: few },
    goal: { timesBaseline: 2 },
  });
}
