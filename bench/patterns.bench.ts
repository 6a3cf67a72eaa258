/**
 * The path rules as a hook, preflight and a plan use them, bundled as the product is. A cold figure is the first pass in
 * a new process. A warm one is the tenth, over lists that were parsed anew, so nothing in it was compiled before.
 */
import { execFileSync } from 'node:child_process';
import { buildSync } from 'esbuild';
import { median, report, type Figure } from './measure';

for (const count of [100, 1000]) {
  const goal = { atMost: 20 };
  measure(`a path against ${count} claims`, count, `covers(claim, 'src/m7/lib/index.ts', options)`);
  measure(`overlap with none of ${count} claims`, count, `findOverlap(apart, claim, options)`, goal);
  measure(`no overlap with ${count} claims, in the same folders`, count, `findOverlap(between, claim, options)`, goal);
  measure(`overlap with all of ${count} claims`, count, `findOverlap(across, claim, options)`, goal);
}
for (const count of [20, 200]) {
  const call = `claims.filter((other) => other !== claim && findOverlap(claim, other, options))`;
  measure(`overlap among ${count} × ${count} contracts`, count, call);
}

function measure(name: string, count: number, call: string, goal?: Figure['goal']): void {
  const claims = Array.from({ length: count }, (_, i) => [
    `src/m${i}/`,
    `test/m${i}/**/*.test.{ts,tsx}`,
    `!src/m${i}/generated/`,
  ]);
  const contents = `
    import { covers } from '../src/model/paths/match';
    import { findOverlap } from '../src/model/paths/overlap';
    const options = { ignoreCase: false, except: ['docs/progress.md', 'package-lock.json'] };
    const apart = ['src/new/', 'test/new/**/*.test.ts'];
    const between = ['test/**/*.snap'];
    const across = ['**/*.md'];
    const times = Array.from({ length: 10 }, () => {
      const claims = JSON.parse(${JSON.stringify(JSON.stringify(claims))});
      const start = process.hrtime.bigint();
      claims.filter((claim) => ${call});
      return Number(process.hrtime.bigint() - start) / 1e6;
    });
    console.log(JSON.stringify(times));`;
  const { outputFiles } = buildSync({ stdin: { contents, resolveDir: __dirname }, bundle: true, write: false });
  const run = (): number[] => JSON.parse(execFileSync(process.execPath, { input: outputFiles[0].text }).toString());
  const runs = Array.from({ length: 5 }, run);
  report({ name: `${name}, cold`, value: median(runs.map((times) => times[0])) });
  report({ name: `${name}, warm`, value: median(runs.map((times) => times[9])), goal });
}
