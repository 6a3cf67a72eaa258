/**
 * How long linting and completion keep the event loop, with 1,000 contracts and 100,000 files on disk. Each run is a new
 * process that has only read its snapshot, as the extension has at the first keystroke. A task's length is the time between
 * two turns of the loop: on Linux the main thread's own time on a processor, which a busy machine changes little, and
 * elsewhere the clock's.
 */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { median, report } from './measure';

const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'remit-bench-')));
process.on('exit', () => fs.rmSync(root, { recursive: true }));
fs.mkdirSync(`${root}/.remit/tasks`, { recursive: true });
fs.writeFileSync(`${root}/.gitignore`, 'dist/\n*.log\n');
for (let i = 0; i < 1000; i++) {
  const paths = [`src/m${i}/`, `test/m${i}/**/*.test.{ts,tsx}`, `!src/m${i}/generated/`];
  fs.writeFileSync(`${root}/.remit/tasks/t${i}.yaml`, `owner: o${i}\nexclusivePaths: ${JSON.stringify(paths)}\n`);
  fs.mkdirSync(`${root}/src/m${i}`, { recursive: true });
  for (let j = 0; j < 100; j++) fs.writeFileSync(`${root}/src/m${i}/f${j}.ts`, '');
}

const lint = (text: string) => `lintFile(file, ${JSON.stringify(text)}, context)`;
measure('lint an ordinary contract', lint('owner: a\nexclusivePaths: [src/m7/, scr/m8/f1.ts]\ndependsOn: [t9, tt10]'));
measure('lint a pattern that searches every folder in vain', lint('owner: a\nexclusivePaths: ["**/*.none"]'));
measure('lint a pattern that is compared with every contract', lint('owner: a\nexclusivePaths: ["test/**/*.snap"]'));
measure('complete a path', `complete(file, 'exclusivePaths: src/', 20, context)`);
measure('complete a task id', `complete(file, 'dependsOn: ', 11, context)`);

function measure(name: string, call: string): void {
  const contents = `
    import fs from 'node:fs';
    import { authoringContext, knownFiles } from '../src/features/authoring/authoring';
    import { locate, readSnapshot } from '../src/core/snapshot';
    import { complete } from '../src/features/authoring/rules/complete';
    import { lintFile } from '../src/features/authoring/rules/lint';
    readSnapshot(locate(${JSON.stringify(root)}, false)).then(async (snapshot) => {
      const [file, context] = ['.remit/tasks/new.yaml', authoringContext(snapshot, knownFiles(snapshot))];
      const start = performance.now();
      const busy = () => process.platform === 'linux' ? parseInt(fs.readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6 : performance.now();
      let [last, used, longest] = [start, busy(), 0];
      const note = () => ([longest, used, last] = [Math.max(longest, busy() - used), busy(), performance.now()]);
      const turn = () => (note(), (next = setImmediate(turn)));
      let next = setImmediate(turn);
      await ${call};
      clearImmediate(next);
      note();
      await ${call};
      console.log(JSON.stringify({ longest, first: last - start, again: performance.now() - last }));
    });`;
  const stdin = { contents, resolveDir: __dirname };
  const [{ text }] = buildSync({
    stdin,
    bundle: true,
    write: false,
    platform: 'node',
    mainFields: ['module', 'main'],
  }).outputFiles;
  const runs = Array.from({ length: 3 }, () => JSON.parse(execFileSync(process.execPath, { input: text }).toString()));
  report({ name: `${name}, longest task`, value: median(runs.map((run) => run.longest)), goal: { atMost: 50 } });
  report({ name: `${name}, first time`, value: median(runs.map((run) => run.first)) });
  report({ name: `${name}, again`, value: median(runs.map((run) => run.again)) });
}
