import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import path from 'node:path';

const SUFFIX = '.bench.ts';

const known = readdirSync(__dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => path.basename(file, SUFFIX));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of asked.length > 0 ? asked : known) {
  console.log(`\n${name}`);
  // A process each, so that no benchmark inherits another's heap or compiled code.
  const file = path.join(__dirname, name + SUFFIX);
  const { status } = spawnSync(process.execPath, ['--expose-gc', '--require', require.resolve('tsx/cjs'), file], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
