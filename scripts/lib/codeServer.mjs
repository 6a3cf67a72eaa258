import fs from 'node:fs';
import path from 'node:path';
import { endGroup, spawnGroup } from './processes.mjs';
import { editorEnvironment } from './profile.mjs';
import { run } from './project.mjs';

/**
 * Starts code-server on a free loopback port, with the extension `vsix` installed if one is given. Only a throwaway
 * server may go without a `password`. Gives `{url, ended, stop}`; the server never outlives this process.
 */
export async function startCodeServer([program, ...words], profile, { vsix, password, env: extraEnv } = {}) {
  const config = path.join(profile.folder, 'code-server.yaml');
  const access = password ? { auth: 'password', password } : { auth: 'none' };
  fs.writeFileSync(config, JSON.stringify(access), { mode: 0o600 });
  const args = [...words, '--config', config, ...profile.args];
  const env = { ...editorEnvironment(), EXTENSIONS_GALLERY: '{}', ...extraEnv };
  // These would override the password and the address.
  for (const name of ['PASSWORD', 'HASHED_PASSWORD', 'PORT']) delete env[name];

  if (vsix) run(program, [...args, '--install-extension', vsix], { env, stdio: 'pipe' });
  const quiet = ['telemetry', 'update-check', 'getting-started-override', 'proxy'].map((name) => `--disable-${name}`);
  const server = spawnGroup(program, [...args, '--bind-addr', '127.0.0.1:0', ...quiet], { env });
  const ended = new Promise((resolve) => server.on('close', resolve));

  const url = await new Promise((resolve, reject) => {
    let output = '';
    const read = (data) => {
      output = (output + data).slice(-10_000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(output);
      if (address) resolve(address[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('error', reject);
    ended.then(() => reject(new Error(`code-server ended before it listened.\n${output}`)));
  });
  const stop = () => {
    endGroup(server);
    return ended;
  };
  return { url, ended, stop };
}

/** The address that opens a folder or a .code-workspace file. */
export function addressOf(server, target) {
  const key = target.endsWith('.code-workspace') ? 'workspace' : 'folder';
  return `${server.url}?${key}=${encodeURIComponent(target).replaceAll('%2F', '/')}`;
}
