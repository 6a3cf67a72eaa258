import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, listFolder } from '../files/files';
import { linuxProcess } from './liveness';

/**
 * Signals a process and all its descendants, and gives their pids. A process group would be simpler, but a command in
 * a group of its own loses the terminal. Windows has no signals, so there the tree is ended.
 */
export function signalTree(root: number, signal: NodeJS.Signals): number[] {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(root), '/t', '/f'], { windowsHide: true });
    return [];
  }
  const parents = parentsByPid();
  const tree = new Set([root]);
  for (const member of tree) for (const [pid, parent] of parents) if (parent === member) tree.add(pid);
  for (const pid of tree) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended by itself, or is another user's.
    }
  }
  return [...tree];
}

/** Kills a child that was started in a group of its own, with all that is in the group. */
export function killTree({ pid }: { pid?: number }): void {
  if (pid === undefined) return;
  try {
    if (process.platform === 'win32') signalTree(pid, 'SIGKILL');
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has already ended.
  }
}

const GRACE_MS = 3000;

/** Gives processes that were asked to end the time to clean up, and then kills those that are left. */
export async function seeOut(pids: Iterable<number>): Promise<void> {
  const left = () => [...pids].filter((pid) => isAlive(pid) && !linuxProcess(pid)?.ended);
  for (const deadline = Date.now() + GRACE_MS; left().length > 0 && Date.now() < deadline;) await sleep(20);
  for (const pid of left()) signalTree(pid, 'SIGKILL');
}

function parentsByPid(): [pid: number, parent: number | undefined][] {
  if (process.platform === 'linux') {
    const pids = listFolder('/proc').map(Number).filter(Number.isInteger);
    return pids.map((pid) => [pid, linuxProcess(pid)?.parent]);
  }
  const { error, stdout } = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
  return error ? [] : [...stdout.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
}
