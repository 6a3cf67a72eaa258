import { execFile, execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const CACHE = process.env.REMIT_AGENTS_CACHE ?? path.join(os.homedir(), '.cache/remit-agents');

/** Runs the real agent in `root` until its turn ends. It inherits nothing but a way to find `bin`, Node and git. */
export function launch(agent, { scratch, bin, user, folder = '.', ...options }) {
  const home = fs.mkdtempSync(path.join(scratch, 'home'));
  const { args, env, files } = agent.launch({ home, ...options });
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), content);
  }
  const PATH = [bin, path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(path.delimiter);
  const settings = { cwd: path.join(options.root, folder), env: { PATH, HOME: home, ...env }, timeout: 90_000 };
  if (user) execFileSync('remit', ['install', agent.name, '--user'], settings);
  return new Promise((resolve, reject) => {
    const done = (error, stdout, stderr) => (error ? reject(error) : resolve(stdout + stderr));
    execFile(installed(agent), args, settings, done).stdin.end();
  });
}

function installed({ name, package: from, version }) {
  const folder = path.join(CACHE, `${name}-${version}`);
  const program = path.join(folder, 'node_modules/.bin', name);
  if (!fs.existsSync(program)) {
    fs.mkdirSync(folder, { recursive: true });
    execSync(`npm install --prefix . --no-audit --no-fund ${from}@${version}`, { cwd: folder, stdio: 'inherit' });
  }
  return program;
}
