// Runs real coding agents against a scripted model, with the hooks that `remit install` sets up.
// Usage: npm run test:agents [-- AGENT…]. Needs Linux or macOS, and the npm registry the first time.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { claude } from './claude.mjs';
import { codex } from './codex.mjs';
import { copilot } from './copilot.mjs';
import { gemini } from './gemini.mjs';
import { launch } from './launch.mjs';
import { promptFor, serveModel } from './model.mjs';
import { scenarios } from './scenarios.mjs';

const AGENTS = [claude, codex, gemini, copilot];
const project = fileURLToPath(new URL('../..', import.meta.url));
const chosen = process.argv.slice(2);
if (chosen.some((name) => !AGENTS.some((agent) => agent.name === name))) {
  console.error(`Choose from: ${AGENTS.map((agent) => agent.name).join(', ')}.`);
  process.exit(2);
}

execFileSync(process.execPath, ['esbuild.js'], { cwd: project, stdio: 'inherit' });
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'remit-agents-')));
const bin = path.join(scratch, 'bin');
fs.cpSync(path.join(project, 'dist'), bin, { recursive: true });
fs.writeFileSync(path.join(bin, 'remit'), `#!/bin/sh\nexec node "${bin}/cli.js" "$@"\n`, { mode: 0o755 });

for (const agent of AGENTS.filter(({ name }) => chosen.length === 0 || chosen.includes(name))) {
  console.log(`${agent.package} ${agent.version}`);
  for (const scenario of scenarios.filter(({ appliesTo }) => appliesTo?.(agent) ?? true)) {
    try {
      await play(agent, scenario);
      console.log(`  ok      ${scenario.title}`);
    } catch (error) {
      console.log(`  FAILED  ${scenario.title}\n${error.message.replace(/^/gm, '          ')}`);
      process.exitCode = 1;
    }
  }
}
if (process.exitCode) console.log(`The repositories and the agents' own logs are in ${scratch}.`);
else fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });

async function play(agent, { scripts, verify, mode }) {
  const shop = bookshop(agent);
  const model = await serveModel(agent, scripts(agent, shop));
  try {
    await launch(agent, { scratch, bin, root: shop.root, url: model.url, prompt: promptFor('main'), ...mode });
    verify(model.conversations, shop);
  } finally {
    model.close();
  }
}

/** The sample as a repository, with the agent's hooks installed and `search` claimed by somebody else. */
function bookshop(agent) {
  const root = fs.mkdtempSync(path.join(scratch, agent.name));
  fs.cpSync(path.join(project, 'examples/bookshop'), root, { recursive: true });
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}`, HOME: scratch };
  const run = (program, ...args) => execFileSync(program, args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  run('git', 'init', '-q');
  run('remit', 'install', agent.name);
  run('git', 'add', '-A');
  run('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start');
  run('remit', 'claim', 'search');
  const file = (name) => path.join(root, name);
  return { root, file, run, read: (name) => fs.readFileSync(file(name), 'utf8') };
}
