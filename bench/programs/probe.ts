// Runs in the extension host beside Remit, and sees only what any other extension could. It answers on loopback.
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import v8 from 'node:v8';
import vm from 'node:vm';
import * as vscode from 'vscode';
import { name, publisher } from '../../package.json';

const NOTHING = { longestTask: 0, longestWait: 0, refreshes: 0, fileEvents: 0 };
let seen = { ...NOTHING };

const requests = {
  async activate() {
    const remit = vscode.extensions.getExtension(`${publisher}.${name}`)!;
    if (remit.isActive) throw new Error('Remit started before it was asked to.');
    const at = Date.now();
    (await remit.activate()).onDidChange(() => seen.refreshes++);
    return at;
  },
  /** What has happened since this was last asked. */
  take() {
    const taken = seen;
    seen = { ...NOTHING };
    return taken;
  },
  heap() {
    v8.setFlagsFromString('--expose-gc');
    vm.runInNewContext('gc')();
    return process.memoryUsage().heapUsed / 1e6;
  },
};

export function run(): Promise<never> {
  watchEventLoop();
  vscode.workspace.createFileSystemWatcher('**/*.txt').onDidChange(() => seen.fileEvents++);
  const server = http.createServer(async ({ url = '' }, response) => {
    response.setHeader('Connection', 'close');
    try {
      response.end(JSON.stringify(await requests[url.slice(1)]()));
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  server.listen(0, '127.0.0.1', () => console.log(`probe ${(server.address() as AddressInfo).port}`));
  return new Promise(() => undefined);
}

/** Between two ticks of a timer: the clock's time, and on Linux the part of it that the thread spent on a processor. */
function watchEventLoop(): void {
  const busy = () =>
    process.platform === 'linux' ? parseInt(fs.readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6 : Date.now();
  let last = { busy: busy(), clock: performance.now() };
  setInterval(() => {
    const now = { busy: busy(), clock: performance.now() };
    seen.longestTask = Math.max(seen.longestTask, now.busy - last.busy);
    seen.longestWait = Math.max(seen.longestWait, now.clock - last.clock);
    last = now;
  }, 2);
}
