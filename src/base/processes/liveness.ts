// Whether the processes behind a file still live. A pid alone cannot tell: it is used again, and a container has its own.
import fs from 'node:fs';
import { isAlive } from '../files/files';

export interface ProcessId {
  pid: number;
  /** On Linux, the tick at which it started. */
  started?: string;
}

/** Whoever keeps such a file touches it this often. */
export const TOUCH_EVERY_MS = 5000;
/** Where the system gives no sure answer, a file that was not touched for this long is abandoned. */
const SILENT_AFTER_MS = 60_000;

export const processIdOf = (pid: number): ProcessId => ({ pid, started: linuxProcess(pid)?.started });

/** Pids mean the same to all processes that agree on this. */
export function pidSpace(): string {
  try {
    return fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim() + fs.readlinkSync('/proc/self/ns/pid');
  } catch {
    return process.platform;
  }
}

export function anyLives(space: string, processes: readonly ProcessId[], touchedMs: number): boolean {
  const touched = Date.now() - touchedMs < SILENT_AFTER_MS;
  if (space !== pidSpace()) return touched;
  return processes.some(({ pid, started }) => {
    const found = started === undefined ? undefined : linuxProcess(pid);
    return found ? found.started === started && !found.ended : touched && isAlive(pid);
  });
}

/** `ended` is a process that only waits for its parent to collect it. */
export function linuxProcess(pid: number): { parent: number; started?: string; ended: boolean } | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { parent: Number(fields[1]), started: fields[19], ended: fields[0] === 'Z' };
  } catch {
    return undefined;
  }
}
