import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { ROOT } from './project.mjs';

/**
 * Runs the lanes side by side and the steps of each in turn, and gives `{name, passed, failed, note}` for every step.
 * A lane's output is held back until the lanes before it have ended, so it reads as if they ran one after the other.
 */
export async function runLanes(lanes) {
  const started = lanes.map((steps) => {
    const lane = { held: [] };
    lane.done = runInTurn(steps, (text) => (lane.held ? lane.held.push(text) : process.stdout.write(text)));
    return lane;
  });
  const results = [];
  for (const lane of started) {
    process.stdout.write(lane.held.join(''));
    lane.held = undefined;
    results.push(...(await lane.done));
  }
  return results;
}

async function runInTurn(steps, print) {
  const results = [];
  for (const step of steps) {
    print(`\n== ${step.name}\n`);
    results.push({ name: step.name, ...(await runStep(step, print)) });
  }
  return results;
}

async function runStep({ args, files, suite }, print) {
  if (suite && files.length === 0) return { passed: 0, failed: 1, note: 'has no test files' };
  const start = Date.now();
  const child = spawn(process.execPath, [...args, ...files], { cwd: ROOT, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  child.stdout.on('data', print);
  child.stderr.setEncoding('utf8').on('data', print);
  const succeeded = await new Promise((resolve) => child.on('close', (code) => resolve(code === 0)));
  const time = `${Math.round((Date.now() - start) / 1000)} s`;
  if (!suite) return { passed: 0, failed: succeeded ? 0 : 1, note: time };

  const { passed, failed, pending } = mochaCounts(output);
  if (failed === 0 && (!succeeded || passed === 0))
    return { passed, failed: 1, note: `${time}, crashed or ran no test` };
  return { passed, failed, note: `${time}, ${passed} passing, ${failed} failing, ${pending} skipped` };
}

function mochaCounts(output) {
  const summary = /^ {2}(\d+) passing \(.*\)(?:\s+(\d+) pending)?(?:\s+(\d+) failing)?/gm;
  const [, passed = 0, pending = 0, failed = 0] = [...stripVTControlCharacters(output).matchAll(summary)].at(-1) ?? [];
  return { passed: Number(passed), failed: Number(failed), pending: Number(pending) };
}
