import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { contract, folderAt, repository, tempDir, until } from './repos';

/** Serves the repositories in `base` with `git daemon` on loopback. It can be stopped and started again. */
export async function gitDaemon(base) {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  let child;
  const daemon = {
    url: `git://127.0.0.1:${port}`,
    async start() {
      if (child) return;
      const options = ['--verbose', '--reuseaddr', '--export-all', '--enable=receive-pack', '--max-connections=0'];
      const args = ['daemon', ...options, '--listen=127.0.0.1', `--port=${port}`, `--base-path=${base}`];
      child = spawn('git', args, { detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
      let log = '';
      child.stderr.on('data', (data) => (log = (log + data).slice(0, 1000)));
      await until(() => log.includes('Ready to rumble'));
    },
    /** Ends the daemon together with the connections that it serves. */
    async stop() {
      if (!child) return;
      const closed = once(child, 'close');
      process.kill(-child.pid, 'SIGKILL');
      child = undefined;
      await closed;
    },
  };
  await daemon.start();
  return daemon;
}

/** Serves the repositories in `base` with `git http-backend` on loopback, to those who give `login` (`name:password`). */
export async function gitHttp(base, login) {
  const server = http.createServer(async (request, response) => {
    const input = Buffer.concat(await request.toArray());
    if (request.headers.authorization !== `Basic ${btoa(login)}`) {
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="team"' }).end();
    }
    const [PATH_INFO, QUERY_STRING = ''] = request.url.split('?');
    const env = {
      ...process.env,
      ...{ GIT_PROJECT_ROOT: base, GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: 'someone', PATH_INFO, QUERY_STRING },
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      GIT_PROTOCOL: request.headers['git-protocol'],
    };
    const output = execFileSync('git', ['http-backend'], { env, input });
    const body = output.indexOf('\r\n\r\n') + 4;
    const [, type] = /^Content-Type: (.*)$/m.exec(output.toString('latin1', 0, body));
    response.writeHead(200, { 'Content-Type': type }).end(output.subarray(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() };
}

/** Contracts, as files, for tasks given by their fields. A task without paths gets the folder of its name. */
export const tasks = (fieldsByTask) =>
  Object.fromEntries(
    Object.entries(fieldsByTask).map(([task, fields]) => [
      `.remit/tasks/${task}.json`,
      contract({ exclusivePaths: [`${task}/`], ...fields }),
    ]),
  );

/** A bare repository in `base` whose one commit holds `files`, and the means to clone it through `url`. */
export function teamIn(base, url, files) {
  const name = `${path.basename(tempDir())}.git`;
  const bare = folderAt(path.join(base, name));
  repository(files).git('clone', '-q', '--bare', '.', bare.root);
  const team = {
    bare,
    url: `${url}/${name}`,
    pushes: () => Number(bare.git('rev-list', '--count', 'refs/remit/ledger')),
    /** Every event on the remote, oldest first. */
    events: () =>
      bare
        .git('rev-list', '--reverse', 'refs/remit/ledger')
        .split('\n')
        .flatMap((commit) => JSON.parse(bare.git('show', `${commit}:events.json`)).events),
    clone(person, ...options) {
      const root = path.join(tempDir(), person);
      execFileSync('git', ['clone', '-q', '-c', `user.name=${person}`, ...options, team.url, root], { stdio: 'pipe' });
      return folderAt(root);
    },
    member(person, ...options) {
      const clone = team.clone(person, ...options);
      ok(clone, 'share origin');
      return clone;
    },
  };
  return team;
}

/** Runs `remit --json`, which must succeed, and gives what it printed. */
export function ok(clone, args) {
  const result = clone.remit(['--json', ...(typeof args === 'string' ? args.split(' ') : args)]);
  assert.equal(result.code, 0, result.stdout + result.stderr);
  return result.json;
}

/** Runs `remit --json`, which must fail with this exit code and error, and gives the message. */
export function fails(clone, args, exitCode, code) {
  const result = clone.remit(`--json ${args}`);
  assert.deepEqual([result.code, result.json.error?.code], [exitCode, code], result.stdout);
  return result.json.error.message;
}

/** What a clone shows, without fetching. */
export const claimsIn = (clone) =>
  ok(clone, 'status')
    .claims.map(({ task, owner, state }) => `${task} ${owner} ${state}`)
    .sort();
