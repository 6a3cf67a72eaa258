import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, run } from './project.mjs';

/** What two agents have written so far. Both have added a line to src/index.js. */
const CONVERSATIONS = [
  {
    agent: 'claude',
    prompt: 'Add percentage discounts',
    lines: {
      'src/cart/cart.js': 'export const discount = (cents, percent) => Math.round((cents * (100 - percent)) / 100);',
      'src/index.js': "export { discount } from './cart/cart.js';",
    },
  },
  {
    agent: 'codex',
    prompt: 'Search by author',
    lines: {
      'src/search/search.js':
        'export const byAuthor = (books, author) => books.filter((book) => book.author === author);',
      'src/index.js': "export { byAuthor } from './search/search.js';",
    },
  },
];

/** Makes `parent/bookshop`, a git repository of the sample with two agents' sessions, and gives its path. */
export function createSample(parent) {
  const folder = path.join(parent, 'bookshop');
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  fs.cpSync(path.join(ROOT, 'examples/bookshop'), folder, { recursive: true });

  const git = (...args) => run('git', args, { cwd: folder, env: sampleEnvironment(), stdio: 'pipe' });
  git('init', '--quiet', '--initial-branch=main');
  git('config', 'user.name', 'alice');
  git('config', 'user.email', 'alice@example.com');
  git('config', 'commit.gpgSign', 'false');
  git('add', '--all');
  git('commit', '--quiet', '--no-verify', '--message', 'Open the bookshop');

  for (const conversation of CONVERSATIONS) play(folder, conversation);
  return folder;
}

/** Stands in for an agent: it edits the files, and calls Remit's hook as the agent would. */
function play(folder, { agent, prompt, lines }) {
  const hook = (hook_event_name, more) => {
    const input = JSON.stringify({ session_id: `sample-${agent}`, cwd: folder, hook_event_name, ...more });
    const { status, stdout, stderr } = remit(folder, ['hook', agent], 'pipe', input);
    if (status !== 0) throw new Error(`The sample's hook failed.\n${stdout}${stderr}`);
  };
  hook('UserPromptSubmit', { prompt });
  for (const [file, line] of Object.entries(lines)) {
    const call = { tool_name: 'Bash', tool_input: { command: `cat >> ${file} <<'END'\n${line}\nEND` } };
    hook('PreToolUse', call);
    fs.appendFileSync(path.join(folder, file), `${line}\n`);
    hook('PostToolUse', call);
  }
  hook('Stop');
}

/** Runs the built command in the sample. */
export function remit(folder, args, stdio, input) {
  const options = { cwd: folder, env: sampleEnvironment(), stdio, input, encoding: 'utf8' };
  return spawnSync(process.execPath, [path.join(ROOT, 'dist/cli.js'), ...args], options);
}

/** The sample belongs to no repository or session that this script was started in. */
const sampleEnvironment = () =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT_|REMIT_)/.test(name)));
