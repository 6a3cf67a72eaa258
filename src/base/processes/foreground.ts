import { once } from 'node:events';
import os from 'node:os';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import { errorCode, RemitError } from '../errors';
import { seeOut, signalTree } from './processTree';

export interface Program {
  /** The program and its arguments. With `shell`, they are joined into one line for the system's shell. */
  words: readonly string[];
  cwd: string;
  shell?: boolean;
}

const PASSED_ON: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/** Runs a program on this process's terminal, passes signals on to it, and gives its exit code as a shell would. */
export async function runForeground(
  { words, cwd, shell }: Program,
  variables: Record<string, string>,
  onSpawn?: (pid: number) => void,
): Promise<number> {
  const [file = '', ...args] = shell ? [words.join(' ')] : words;
  // The editor's launcher sets this for Remit alone. It would turn any Electron program into Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...variables };
  const signalled = new Set<number>();
  let pid: number | undefined;
  const passOn = (signal: NodeJS.Signals) => {
    // A terminal sends its keys to the program too, and many take a second Ctrl+C as an order to quit at once.
    const isKey = (signal === 'SIGINT' || signal === 'SIGQUIT') && [0, 1, 2].some((stream) => isatty(stream));
    if (pid !== undefined && !isKey) for (const member of signalTree(pid, signal)) signalled.add(member);
  };
  for (const signal of PASSED_ON) process.on(signal, passOn);
  try {
    const child = spawn(file, args, { cwd, env, shell, stdio: 'inherit' });
    pid = child.pid;
    if (pid !== undefined) onSpawn?.(pid);
    const [code, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
    await seeOut(signalled);
    return code ?? 128 + os.constants.signals[signal];
  } catch (error) {
    if (!['ENOENT', 'EACCES', 'ENOTDIR', 'ERR_INVALID_ARG_VALUE'].includes(errorCode(error) ?? '')) throw error;
    const next = /\s/.test(file)
      ? 'Give the program and its arguments as separate words, or pass --shell.'
      : 'Check that it is on the PATH and may be executed.';
    throw new RemitError('input', 'command_not_started', `Could not start "${file}". ${next}`);
  } finally {
    for (const signal of PASSED_ON) process.off(signal, passOn);
  }
}
