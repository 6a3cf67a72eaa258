import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { PROJECT } from '../repos';

/** A process that runs one `remit` command after another, and answers each with `{code, json}`. */
export async function startWorker(cwd = PROJECT) {
  const script = path.join(PROJECT, 'test/support/faults/worker.mjs');
  const child = fork(script, [path.join(PROJECT, 'dist/commands.js')], { cwd, execArgv: [] });
  await once(child, 'message');
  const exit = once(child, 'exit').then(() => []);
  /** Gives nothing when the process dies first. */
  const run = async (args) => {
    child.send(args);
    return (await Promise.race([once(child, 'message'), exit]))[0];
  };
  return { run, kill: () => (child.kill('SIGKILL'), exit) };
}
