import { type ChildProcess, spawn } from 'node:child_process';
import { StringDecoder } from 'node:string_decoder';
import { childEnvironment } from './git';
import { type Location, requireTrust } from './location';

export interface RunOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  onOutput?: (text: string) => void;
}

export interface RunResult {
  /** Null when a signal ended it. */
  exitCode: number | null;
  ending: 'exited' | 'timed_out' | 'cancelled';
  durationMs: number;
  /** The last whole lines of stdout and stderr together. Secrets are not masked yet. */
  tail: string;
}

const TAIL_LENGTH = 32_768;
/** How long output may stay open after the command's end, held by a process that left its group. */
const DRAIN_MS = 1000;

/** Runs a shell command at the worktree's root, with no input. However it ends, its whole process tree ends too. */
export function runCommand(
  location: Location,
  command: string,
  { timeoutMs, signal, onOutput }: RunOptions,
): Promise<RunResult> {
  requireTrust(location);
  const started = performance.now();
  return new Promise((resolve, reject) => {
    const child = spawn(command, {
      cwd: location.root,
      env: childEnvironment(),
      shell: true,
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    let tail = '';
    let cut = false;
    for (const stream of [child.stdout, child.stderr]) {
      const decoder = new StringDecoder();
      stream.on('data', (chunk: Buffer) => {
        const text = decoder.write(chunk);
        cut ||= tail.length + text.length > TAIL_LENGTH;
        tail = (tail + text).slice(-TAIL_LENGTH);
        onOutput?.(text);
      });
    }

    let ending: RunResult['ending'] = 'exited';
    const end = (how: RunResult['ending']) => {
      ending = how;
      killTree(child);
    };
    const cancel = () => end('cancelled');
    let timer = setTimeout(() => end('timed_out'), Math.min(timeoutMs, 2 ** 31 - 1));
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();

    child.on('error', reject);
    child.on('exit', () => {
      clearTimeout(timer);
      if (process.platform !== 'win32') killTree(child);
      timer = setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()), DRAIN_MS);
    });
    child.on('close', (exitCode) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      // A line whose start was cut off could hold the unrecognisable half of a secret.
      const lines = cut ? tail.replace(/^[^\n]*\n?/, '') : tail;
      resolve({ exitCode, ending, durationMs: Math.round(performance.now() - started), tail: lines });
    });
  });
}

export function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true }).on(
      'error',
      () => undefined,
    );
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has already ended.
  }
}
