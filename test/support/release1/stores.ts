// Work that is left half done, for the recorder. Each function gives the folder that holds it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { agentIn } from '../agents';
import { contract, folderAt, tempDir } from '../repos';

export const SETTINGS = '{\n\t"model":   "mine",\n\t"hooks": {}\n}';
export const COMMIT_HOOK = '#!/bin/sh\necho mine';
export const LOGO = Buffer.of(0, 0xff, 0xfe, 2);
export const UNDONE = '.git/remit/undone/2020-01-01T00-00-00-000Z/cart/a.txt';

function run(folder, ...lines: string[]) {
  for (const line of lines) {
    const { code, stdout, stderr } = folder.remit(line);
    assert.equal(code, 0, `${line}: ${stdout}${stderr}`);
  }
}

function project(home, name: string, tasks: string[], files = {}) {
  const contracts = tasks.map((id) => ({
    [`.remit/tasks/${id}.json`]: contract({ exclusivePaths: [`${id}/`] }),
    [`${id}/a.txt`]: 'a\n',
  }));
  return folderAt(home.path(name)).write(Object.assign({}, ...contracts, files));
}

export function midWork() {
  const home = folderAt(tempDir());
  const repo = project(home, 'shop', ['cart', 'search', 'notes', 'docs', 'pay'], {
    '.remit/integration.yaml':
      'sharedArtifacts: [progress.md, logo.bin, glossary.md]\n' +
      `setup: node -e "fs.writeFileSync('built.txt', 'built')"\n`,
    '.remit/tasks/search.json': contract({ exclusivePaths: ['search/'], inputSnapshot: ['api.md'] }),
    '.claude/settings.json': SETTINGS,
    'progress.md': 'Begun\n',
    'glossary.md': 'Terms\n',
    'logo.bin': Buffer.of(0, 0xff, 0xfe, 1),
    'api.md': 'Pounds\n',
    'free.txt': 'a\n',
  });
  repo.git('init', '-q');
  repo.commit('Start').write({ '.git/hooks/pre-commit': COMMIT_HOOK });
  fs.chmodSync(repo.path('.git/hooks/pre-commit'), 0o755);

  // A task worktree with nothing in it but what `setup` made, and one with work.
  run(repo, 'claim docs --worktree', 'release --task docs', 'claim pay --worktree');
  folderAt(home.path('shop.worktrees/pay')).append('pay/a.txt', 'b\n');

  // A package whose proposal in prose is settled.
  run(repo, 'claim notes', 'propose glossary.md --note Add');
  home.write({ draft: 'Terms\nNotes\n' });
  repo.append('notes/a.txt', 'b\n');
  run(repo, 'deliver --task notes', 'settle notes glossary.md --from ../draft');

  // An input that git never had in the form in which it was claimed.
  repo.write({ 'api.md': 'Cents\n' });
  run(repo, 'run search -- node -e fs.writeFileSync("../port",process.env.REMIT_PORT)', 'resume --task search');
  const searcher = agentIn(repo, 'codex');
  searcher.remit('resume --task search');
  repo.write({ 'api.md': 'Euros\n' });
  assert.match(searcher.event('after', searcher.shellCall('ls')).context, /api\.md/);
  searcher.event('rest');

  // An agent in the middle of its turn, which left a dirty file out, wrote outside its paths and was refused once.
  repo.write({ 'cart/mine.txt': 'Not for the task\n' });
  run(repo, 'claim cart --dirty avoid');
  const agent = agentIn(repo);
  agent.remit('resume --task cart');
  agent.edit('cart/a.txt');
  repo.append('free.txt', 'b\n');
  agent.event('after', agent.editCall('free.txt'));
  assert.ok(agent.ask('search/a.txt'));
  home.write({ draft: 'Begun\nCart is done\n', logo: LOGO });
  run(repo, 'propose progress.md --task cart --from ../draft', 'propose logo.bin --task cart --from ../logo');

  run(repo, 'install claude', 'install git');
  run(repo, 'exclusive --resource db -- node -e fs.cpSync(".git/remit/holds","../holds",{recursive:true})');
  for (const name of fs.readdirSync(home.path('holds'))) {
    const hold = home.read(`holds/${name}`).replace(/"space":"[^"]*"/, '"space":"another container"');
    repo.write({ [`.git/remit/holds/${name}`]: hold });
  }
  // Only the editor undoes a change. What it keeps is a plain copy of the file.
  repo.write({ [UNDONE]: 'Taken back\n' });
  for (const file of ['draft', 'logo', 'holds']) home.remove(file);
  return home;
}

export function withoutGit() {
  const home = folderAt(tempDir());
  const folder = project(home, 'shop', ['cart'], { 'cart/b.txt': 'b\n' });
  run(folder, 'claim cart');
  folder.append('cart/a.txt', 'b\n');
  return home;
}

/** Ann has delivered, and Bob has not fetched since he joined. */
export function team() {
  const home = folderAt(tempDir());
  const ann = project(home, 'ann', ['cart', 'search']);
  home.git('init', '-q', '--bare', 'remote.git');
  ann.git('init', '-q');
  ann.git('remote', 'add', 'origin', home.path('remote.git'));
  ann.commit('Start').git('push', '-q', 'origin', 'main');
  home.git('clone', '-q', 'remote.git', 'bob');
  run(ann, 'share origin');
  run(folderAt(home.path('bob')), 'share origin');
  run(ann, 'claim cart --owner ann');
  ann.append('cart/a.txt', 'b\n');
  run(ann, 'deliver');
  return home;
}

/** One contract in each encoding, by task. Its title and its path are not ASCII. */
export function encodedContracts(): Record<string, Buffer> {
  const utf32 = (text: string) => Buffer.from(Uint32Array.from(text, (char) => char.codePointAt(0)).buffer);
  const unicode = {
    utf8: (text) => Buffer.from(text),
    utf16le: (text) => Buffer.from(text, 'utf16le'),
    utf16be: (text) => Buffer.from(text, 'utf16le').swap16(),
    utf32le: utf32,
    utf32be: (text) => utf32(text).swap32(),
  };
  const textOf = (id: string, title: string) =>
    `title: ${title}\r\nowner: Zoë\r\nexclusivePaths: [${id}/café/]\r\n` +
    'acceptance: [{ run: node -e 0 }]\r\nstopConditions: [input-drift]\r\n';
  return Object.fromEntries([
    ...Object.entries(unicode).flatMap(([id, encode]) => [
      [id, encode(textOf(id, '5 € 📚'))],
      [`${id}-bom`, encode(`\uFEFF${textOf(`${id}-bom`, '5 € 📚')}`)],
    ]),
    ['windows1252', Buffer.from(textOf('windows1252', '5 \x80'), 'latin1')],
  ]);
}
