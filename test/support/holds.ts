import fs from 'node:fs';
import path from 'node:path';
import { PROJECT, tempDir, until } from './repos';

const endings: (() => void)[] = [];
// A test that fails must not leave a command behind that keeps mocha from exiting.
afterEach(() => endings.splice(0).forEach((end) => end()));

/** A command that says when it has started, and ends when it is told to or the tests' folder is gone. */
export function heldCommand() {
  const folder = tempDir();
  const [started, open] = [path.join(folder, 'started'), path.join(folder, 'open')];
  const script = path.join(folder, 'held.js');
  fs.writeFileSync(
    script,
    `const fs = require('fs');
     fs.writeFileSync(${JSON.stringify(started)}, JSON.stringify({ pid: process.pid, env: process.env }));
     setInterval(() => (fs.existsSync(${JSON.stringify(open)}) || !fs.existsSync(__filename)) && process.exit(), 20);`,
  );
  const end = () => fs.writeFileSync(open, '');
  endings.push(end);
  return {
    words: [process.execPath, script],
    hasStarted: () => fs.existsSync(started),
    /** Gives its `{pid, env}`. */
    started: () => until(() => JSON.parse(fs.readFileSync(started, 'utf8'))),
    end,
  };
}

/** Starts `remit`, and returns when it has made all its checks and is about to write to the ledger. */
export async function pausedAtLedger(repo, args) {
  const file = path.join(tempDir(), 'paused');
  const preload = JSON.stringify(path.join(PROJECT, 'test/support/pauseAtLedger.cjs'));
  const started = repo.start(args, { env: { NODE_OPTIONS: `--require ${preload}`, REMIT_TEST_PAUSE_FILE: file } });
  const goOn = () => fs.rmSync(file, { force: true });
  endings.push(goOn);
  await until(() => fs.existsSync(file));
  return { ...started, goOn };
}

/** Waits until a process from `repo.start` says that it waits, and gives what it said. */
export const waiting = ({ output }) => until(() => output.stderr.includes('waiting for') && output.stderr);
