import { spawn, spawnSync } from 'node:child_process';
import os from 'node:os';

const running = new Set();

/** Starts a program in a process group of its own. The whole group ends with the program, or with this process. */
export function spawnGroup(program, args, options) {
  if (!process.listeners('exit').includes(endAll)) {
    // Before other listeners, which may remove the folders that these programs write to.
    process.prependListener('exit', endAll);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.on(signal, () => process.exit(128 + os.constants.signals[signal]));
    }
  }
  const detached = process.platform !== 'win32';
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], detached, ...options });
  if (child.pid) running.add(child);
  child.on('exit', () => endGroup(child));
  return child;
}

/** Ends a child of `spawnGroup` and all that it started. */
export function endGroup(child) {
  if (!running.delete(child)) return;
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    return;
  }
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // The group has no member left.
  }
}

const endAll = () => running.forEach(endGroup);
