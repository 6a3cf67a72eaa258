/** The built extension in code-server, seen from the page and from a probe in the extension host. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { testEditor } from '../scripts/lib/editors.mjs';
import { serveToBrowser } from '../test/support/editor/browser';
import { repository, tempDir, until } from '../test/support/repos';
import { conversation } from '../test/support/sessions';
import { claimFirst, commitTo, monorepo, range, sourceFile } from './fixtures';
import { median, report } from './measure';
import { openProbedWindow, type ProbedWindow } from './probedWindow';

const FILES_EACH = 10;
const CLAIMS = 10;
/** The long idle outlasts the sidebar's clock, which is the slowest timer of an idle window. */
const SIZES = [
  { contracts: 100, idleSeconds: 3 },
  { contracts: 1000, idleSeconds: 32 },
];
/** Longer than any of the extension's debounces. */
const QUIET_MS = 1500;

const gitLog = path.join(tempDir(), 'git.log');
const gitProcesses = () => fs.readFileSync(gitLog, 'utf8').match(/^start /gm)?.length ?? 0;

function countGit(repo): void {
  repo.git('config', '--global', 'trace2.normalTarget', gitLog);
  repo.git('config', '--global', 'trace2.normalBrief', 'true');
}

async function main(): Promise<void> {
  process.env.REMIT_TEST_EDITOR = 'code-server';
  const found = await testEditor().catch((error) => console.log(`  Skipped: ${error.message}`));
  if (!found) return;
  const editor = await serveToBrowser(found);
  // Without the editor's own git extension, each git process is Remit's.
  editor.profile.configure({ 'git.enabled': false, 'explorer.compactFolders': false, 'workbench.reduceMotion': 'on' });
  try {
    for (const { contracts, idleSeconds } of SIZES) {
      const repo = monorepo(contracts, FILES_EACH);
      const files = range(contracts * FILES_EACH, (n) => sourceFile(Math.floor(n / FILES_EACH), n % FILES_EACH));
      commitTo(
        repo,
        'other',
        files.map((file) => [file, `Another ${file}\n`]),
        'main',
      );

      const first = await openProbedWindow(editor, repo.root);
      await activation(first, `${contracts} contracts, nothing cached`);
      await first.close();

      await claimFirst(repo, CLAIMS);
      repo.remit('status');
      countGit(repo);
      const window = await openProbedWindow(editor, repo.root);
      await activation(window, `${contracts} contracts and ${CLAIMS} claims`);
      await outsideClaim(window, repo, `${contracts} contracts`);
      await openSidebar(window);
      await idle(window, `${contracts} contracts`, idleSeconds);
      await checkout(window, repo, files.length);
      await window.close();
    }
    await sessions(editor);
  } finally {
    await editor.stop();
  }
}

const SESSIONS = 10;
const CHANGED_FILES = 500;

/** Ten agents have each changed fifty files of 200 lines, three times. */
async function sessions(editor): Promise<void> {
  const text = range(200, (n) => `export const value${n} = ${n};\n`).join('');
  const files = range(CHANGED_FILES, (n) => `src/p${n % SESSIONS}/file${n}.txt`);
  const repo = repository(Object.fromEntries(files.map((file) => [file, text])));
  const agents = range(SESSIONS, (n) => conversation(repo, `agent ${n}`));
  for (const [n, file] of files.entries())
    for (const line of [10, 100, 190]) await agents[n % SESSIONS].replace(file, `= ${line};`, `= ${line + 1};`);

  countGit(repo);
  const name = `${SESSIONS} sessions and ${CHANGED_FILES} changed files`;
  const window = await openProbedWindow(editor, repo.root);
  await window.explorer.tooltip('src');
  await settle(window);
  const started = await window.ask('activate');
  await window.sidebar.open('Remit');
  report({ name: `${name}, first rows`, value: (await window.whenListed('claude-10 +150')) - started });
  await window.sidebar.expand('claude-1');
  report({
    name: `${name}, longest task, activation included`,
    value: (await settle(window)).longestTask,
    goal: { atMost: 50 },
  });

  const waits: number[] = [];
  let longest = 0;
  for (let n = 1; n <= 9; n++) {
    const end = await agents[0].begin('Edit', {
      file_path: repo.path(files[0]),
      old_string: '= 5;\n',
      new_string: `= 5;\n// ${n}\n`,
    });
    repo.write({ [files[0]]: repo.read(files[0]).replace('= 5;\n', `= 5;\n// ${n}\n`) });
    const [written, shown] = [Date.now(), window.whenListed(`claude-1 +${150 + n}`)];
    await end();
    waits.push((await shown) - written);
    longest = Math.max(longest, (await settle(window)).longestTask);
  }
  report({ name: `${name}, an agent's edit until its row`, value: median(waits), goal: { atMost: 300 } });
  report({ name: `${name}, the slowest of ${waits.length}`, value: Math.max(...waits) });
  report({ name: `${name}, longest task meanwhile`, value: longest, goal: { atMost: 50 } });

  await window.editor.open(files[0]);
  await until(async () => (await window.editor.labels()).length > 0);
  await settle(window);
  const before = gitProcesses();
  await window.editor.type('// Some words, typed one key at a time.\n');
  const typing = await settle(window);
  report({ name: `${name}, typing`, value: gitProcesses() - before, unit: 'git processes', goal: { atMost: 0 } });
  await window.editor.save();
  const saving = await settle(window);
  assert.ok(gitProcesses() > before, 'The git processes after a save were not counted.');
  report({
    name: `${name}, longest task of typing and a save`,
    value: Math.max(typing.longestTask, saving.longestTask),
    goal: { atMost: 50 },
  });

  repo.git('add', '-A');
  report({
    name: `${name}, longest task when all are staged`,
    value: (await settle(window)).longestTask,
    goal: { atMost: 50 },
  });
  await window.close();
}

async function activation(window: ProbedWindow, name: string): Promise<void> {
  await window.explorer.tooltip('packages/p0');
  const heap = await window.ask('heap');
  await settle(window);
  const [shown, started] = await Promise.all([window.whenShown('agent-0'), window.ask('activate')]);
  const { longestTask, longestWait } = await settle(window);
  report({ name: `${name}, first badge`, value: shown - started, goal: { atMost: 500 } });
  report({ name: `${name}, longest task`, value: longestTask, goal: { atMost: 50 } });
  report({ name: `${name}, longest task by the clock`, value: longestWait });
  report({ name: `${name}, heap`, value: (await window.ask('heap')) - heap, unit: 'MB', goal: { atMost: 50 } });
}

/** From the time in the claim's event, which is taken just before it is written. */
async function outsideClaim(window: ProbedWindow, repo, name: string): Promise<void> {
  const waits: number[] = [];
  for (let task = CLAIMS; waits.length < 5; task++) {
    await settle(window);
    const [shown, { json }] = await Promise.all([
      window.whenShown(`for t${task} (active)`),
      repo.start(`claim t${task} --json`).done,
    ]);
    waits.push(shown - Date.parse(json.claim.since));
  }
  report({ name: `${name}, an outside claim until its badge`, value: median(waits), goal: { atMost: 300 } });
  report({ name: `${name}, the slowest of ${waits.length}`, value: Math.max(...waits) });
}

async function openSidebar(window: ProbedWindow): Promise<void> {
  const before = gitProcesses();
  await window.sidebar.open('Remit');
  await until(async () => (await window.sidebar.rows()).some((row) => row.startsWith('t0 ')));
  await settle(window);
  assert.ok(gitProcesses() > before, 'The git processes that drew the sidebar were not counted.');
}

async function idle(window: ProbedWindow, name: string, seconds: number): Promise<void> {
  const before = gitProcesses();
  await sleep(seconds * 1000);
  const { refreshes } = await window.ask('take');
  const label = `${name}, ${seconds} s idle with the sidebar open`;
  report({ name: label, value: gitProcesses() - before, unit: 'git processes', goal: { atMost: 0 } });
  report({ name: label, value: refreshes, unit: 'refreshes' });
}

async function checkout(window: ProbedWindow, repo, files: number): Promise<void> {
  repo.git('checkout', '-q', 'other');
  const before = gitProcesses();
  const { refreshes, fileEvents, longestTask } = await settle(window);
  assert.ok(refreshes > 0 && fileEvents > 0, 'The editor did not notice the checkout.');
  const name = `a checkout of ${files} files, with ${fileEvents} events`;
  report({ name, value: refreshes, unit: 'refreshes', goal: { atMost: 1 } });
  report({ name, value: gitProcesses() - before, unit: 'git processes' });
  report({ name: `${name}, longest task`, value: longestTask });
}

/** Waits until the extension host is quiet, and gives what happened since the probe was last asked. */
async function settle(window: ProbedWindow) {
  const all = await window.ask('take');
  for (;;) {
    const before = gitProcesses();
    await sleep(QUIET_MS);
    const more = await window.ask('take');
    for (const key of ['refreshes', 'fileEvents']) all[key] += more[key];
    for (const key of ['longestTask', 'longestWait']) all[key] = Math.max(all[key], more[key]);
    if (more.refreshes + more.fileEvents === 0 && more.longestTask < 20 && gitProcesses() === before) return all;
  }
}

fs.writeFileSync(gitLog, '');
void main();
