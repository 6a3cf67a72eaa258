/** The whole `remit plan` command, from its start to its exit. */
import assert from 'node:assert/strict';
import { contract, repository } from '../test/support/repos';
import { medianTime, report } from './measure';

const COUNT = 200;

measure('in a monorepo', (i) => ({
  exclusivePaths: [`src/m${i}/`, `test/m${i}/**/*.test.{ts,tsx}`, `!src/m${i}/generated/`],
  inputSnapshot: [`src/m${(i * 7 + 3) % COUNT}/index.ts`, 'docs/api.md'],
  dependsOn: i % 4 === 0 ? [] : [`t${i - 1}`],
  resources: i % 10 === 0 ? ['db:test'] : [],
}));
measure('in one chain of dependencies', (i) => ({
  exclusivePaths: [`src/m${i}/`],
  dependsOn: i === 0 ? [] : [`t${i - 1}`],
}));
measure('of which every pair overlaps by wildcards', (i) => ({
  exclusivePaths: [`src/**/m${i}/**/*.ts`],
  inputSnapshot: ['src/**/*.d.ts'],
}));

function measure(name: string, terms: (index: number) => object): void {
  const files = Array.from({ length: COUNT }, (_, i) => [
    [`.remit/tasks/t${i}.yaml`, contract(terms(i))],
    ...Array.from({ length: 10 }, (_, file) => [`src/m${i}/${file === 0 ? 'index' : `f${file}`}.ts`, '']),
  ]);
  const repo = repository(Object.fromEntries(files.flat()));
  assert.equal(repo.remit('plan --json').json.waves.flat().length, COUNT);
  const dropCache = () => repo.exists('.git/remit') && repo.remove('.git/remit');
  const value = medianTime(() => repo.remit('plan'), 5, dropCache);
  report({ name: `${COUNT} contracts ${name}, nothing cached`, value, goal: { atMost: 2000 } });
}
