// Rows: git's settings, attributes, file modes and index flags. driver.ts explains the fields.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { usualWork } from './driver';
import { FILES, PAGE, rules } from './scene';

const crlf = (text) => text.replaceAll('\n', '\r\n');

/** Writes the checkout's files anew, as a clone with the present settings would have them. */
function checkOutAgain(s) {
  for (const file of Object.keys(FILES)) s.main.remove(file);
  s.main.git('checkout', '-q', '--', '.');
}

/**
 * The task changes a file that was committed with LF and, unless attributes have git normalise them, one that was
 * committed with CRLF. It proposes a line for the page, which was committed with CRLF in the same cases.
 */
const lineEnds = (name, { config = {}, attributes = '', eol, worktree = false }) => ({
  name,
  files: attributes
    ? { '.gitattributes': attributes }
    : { [PAGE]: crlf(FILES[PAGE]), 'a/g.txt': crlf(FILES['a/g.txt']) },
  config,
  beforeClaim: checkOutAgain,
  worktree,
  async work(s) {
    usualWork(s, eol);
    s.replace('a/g.txt', '<g2>', '<in-crlf>');
    s.add(PAGE, '<proposed>', '\r\n');
    await s.remit(s.tree, ['propose', PAGE]);
  },
  ends: 'lands',
  also(s) {
    const stored = attributes ? (text) => text : crlf;
    const onTarget = (file) => s.main.rawGit(['cat-file', 'blob', `main:${file}`]);
    assert.equal(onTarget(PAGE), stored(`${FILES[PAGE]}<proposed>\n`));
    assert.equal(onTarget('a/g.txt'), stored('<g1>\n<in-crlf>\n<g3>\n'));
    assert.equal(onTarget('a/f.txt'), '<a1>\n<work>\n<a3>\n');
  },
});

const hiddenFile = (flag) => {
  const hide = (s) => s.main.git('update-index', `--${flag}`, 'a/f.txt');
  const end = { ends: 'either', names: /a\/f\.txt/ };
  return [
    { name: `the task changes a file marked ${flag}, in the shared tree`, beforeClaim: hide, ...end },
    { name: `the target's checkout marks the task's file ${flag}`, worktree: true, afterDelivery: hide, ...end },
    {
      name: `the target's checkout hides an edit of the task's file with ${flag}`,
      worktree: true,
      afterDelivery(s) {
        hide(s);
        s.main.append('a/f.txt', '<hidden-edit>\n');
      },
      ...end,
    },
  ];
};

const AWKWARD_CONFIG = {
  'diff.noprefix': 'true',
  'status.showUntrackedFiles': 'no',
  'color.ui': 'always',
  'core.quotePath': 'true',
  'log.showSignature': 'true',
  'merge.renames': 'false',
  'core.splitIndex': 'true',
  'index.version': '4',
};

const awkward = {
  config: AWKWARD_CONFIG,
  beforeClaim: (s) => s.main.git('update-index', '--index-version', '4', '--split-index'),
  async work(s) {
    usualWork(s);
    s.add('a/größe und maß.txt', '<quoted>');
    s.add(PAGE, '<proposed>');
    await s.remit(s.tree, ['propose', PAGE]);
  },
  ends: 'lands',
};

export const SETTINGS = [
  ...hiddenFile('skip-worktree'),
  ...hiddenFile('assume-unchanged'),
  {
    name: 'the exec bit on a new file',
    posix: true,
    worktree: true,
    work(s) {
      s.add('a/run.sh', '<script>');
      fs.chmodSync(s.tree.path('a/run.sh'), 0o755);
    },
    ends: 'lands',
    modes: { 'a/run.sh': '100755' },
  },
  {
    name: 'the exec bit on a proposed file',
    posix: true,
    async work(s) {
      s.add('tools/run.sh', '<script>');
      fs.chmodSync(s.tree.path('tools/run.sh'), 0o755);
      await s.remit(s.tree, 'propose tools/run.sh');
    },
    ends: 'lands',
    modes: { 'tools/run.sh': '100755' },
  },
  {
    name: 'core.fileMode=false, where the modes on disk mean nothing',
    config: { 'core.fileMode': 'false' },
    beforeClaim(s) {
      s.main.git('update-index', '--chmod=+x', 'a/f.txt');
      s.main.commit();
    },
    work(s) {
      usualWork(s);
      for (const file of ['a/g.txt', 'a/new.txt']) fs.chmodSync(s.tree.path(file), 0o755);
    },
    ends: 'lands',
    modes: { 'a/f.txt': '100755', 'a/g.txt': '100644', 'a/new.txt': '100644' },
  },
  lineEnds('core.autocrlf=true', { config: { 'core.autocrlf': 'true' }, eol: '\r\n' }),
  lineEnds('core.autocrlf=input', { config: { 'core.autocrlf': 'input' }, eol: '\r\n', worktree: true }),
  lineEnds('core.safecrlf=true, and a new file with LF', {
    config: { 'core.autocrlf': 'true', 'core.safecrlf': 'true' },
    eol: '\n',
  }),
  lineEnds('eol=crlf in .gitattributes', { attributes: '* text eol=crlf\n', eol: '\r\n', worktree: true }),
  {
    name: 'a global check that asks git for history',
    files: rules({ checks: { global: 'git describe && git diff --name-only main...HEAD' } }),
    beforeClaim: (s) => s.main.git('tag', '-a', 'v1', '-m', 'v1'),
    ends: 'lands',
  },
  {
    name: 'user.name from an included file',
    beforeClaim(s) {
      const settings = s.at('settings').write({
        global: '[include]\npath = identity\n',
        identity: '[user]\nname = Ines Included\nemail = ines@example.com\n',
      });
      s.env.GIT_CONFIG_GLOBAL = settings.path('global');
    },
    ends: 'lands',
    async also(s) {
      const events = (await s.remit(s.main, 'log')).json;
      assert.deepEqual([...new Set(events.map(({ by }) => by))], ['Ines Included']);
    },
  },
  { name: 'awkward but ordinary settings, in the shared tree', ...awkward },
  { name: 'awkward but ordinary settings, in a task worktree', ...awkward, worktree: true },
];
