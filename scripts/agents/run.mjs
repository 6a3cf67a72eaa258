// Runs real coding agents against a scripted model, with the hooks that `remit install` sets up.
// Usage: npm run test:agents [-- AGENT…]. Needs Linux or macOS, and the npm registry the first time.
import assert from 'node:assert/strict';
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
import { commitApart, scriptFor, SHARED } from './together.mjs';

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

const agents = AGENTS.filter(({ name }) => chosen.length === 0 || chosen.includes(name));
for (const agent of agents) {
  console.log(`${agent.package} ${agent.version}`);
  for (const scenario of scenarios.filter(({ appliesTo }) => appliesTo?.(agent) ?? true))
    await report(scenario.title, play(agent, scenario));
}
console.log('Together');
await report('work in one tree at once with no contract, and are committed apart', playTogether());
if (process.exitCode) console.log(`The repositories and the agents' own logs are in ${scratch}.`);
else fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });

async function report(title, played) {
  try {
    await played;
    console.log(`  ok      ${title}`);
  } catch (error) {
    console.log(`  FAILED  ${title}\n${error.message.replace(/^/gm, '          ')}`);
    process.exitCode = 1;
  }
}

async function playTogether() {
  const tree = repository('together', agents, (root) => fs.writeFileSync(path.join(root, SHARED), 'Notes\n'));
  await Promise.all(agents.map((agent) => play(agent, { scripts: scriptFor, verify: () => undefined }, tree)));
  commitApart(agents, tree);
}

async function play(
  agent,
  { scripts, verify, mode, bare, install = agent.name },
  shop = bare ? bareTree(agent, bare) : bookshop(install),
) {
  const model = await serveModel(agent, scripts(agent, shop));
  try {
    const output = await launch(agent, {
      scratch,
      bin,
      root: shop.root,
      url: model.url,
      prompt: promptFor('main'),
      ...mode,
    });
    assert.doesNotMatch(output, /SessionEnd.*timeout/i);
    verify(model.conversations, shop);
  } finally {
    model.close();
  }
}

/** The sample as a repository, with the agent's hooks installed and `search` claimed by somebody else. */
function bookshop(name) {
  const sample = path.join(project, 'examples/bookshop');
  const shop = repository(name, [{ name }], (root) => fs.cpSync(sample, root, { recursive: true }));
  shop.run('remit', 'claim', 'search');
  return shop;
}

/** A repository with no contract, and a script that discards what is uncommitted. */
function bareTree(agent, { project = true }) {
  return repository(agent.name, project ? [agent] : [], (root) => {
    fs.mkdirSync(path.join(root, 'src'));
    fs.writeFileSync(path.join(root, 'src/theirs.txt'), 'theirs\n');
    fs.writeFileSync(path.join(root, 'tidy.sh'), 'git checkout .\n');
  });
}

function repository(name, installed, fill) {
  const root = fs.mkdtempSync(path.join(scratch, name));
  fill(root);
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}`, HOME: scratch };
  const run = (program, ...args) => execFileSync(program, args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  run('git', 'init', '-q');
  run('git', 'config', 'user.name', 'Test');
  run('git', 'config', 'user.email', 'test@example.com');
  for (const agent of installed) run('remit', 'install', agent.name);
  run('git', 'add', '-A');
  run('git', 'commit', '-qm', 'Start');
  const file = (name) => path.join(root, name);
  const hook = (payload) => execFileSync('remit', ['hook', 'claude'], { env, input: JSON.stringify(payload) });
  return { root, file, run, hook, read: (name) => fs.readFileSync(file(name), 'utf8') };
}
