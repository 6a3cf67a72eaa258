// Replays four neighbouring commits of a project as parallel tasks: in one tree, then in worktrees that end as branches.
// Usage: npm run replay -- CLONE [LAST COMMIT]. The default commit is one of pallets/flask.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { parse, stringify } from 'yaml';
import { mergeLines } from '../../src/features/proposals/rules/lineMerge';
import { CLI, folderAt, tempDir } from '../support/repos';
import { committed } from '../support/sessions';

const [clone, last = '2ad4d8d7'] = process.argv.slice(2);
assert.ok(clone, 'Name a clone of pallets/flask, or of another project and the last of four commits.');
const history = folderAt(path.resolve(process.env.INIT_CWD ?? '.', clone));
const [start, ...commits] = history.git('rev-list', '--first-parent', '--reverse', '-5', last).split('\n');
const textAt = (commit, file) => committed(history, file, commit)?.toString() ?? null;
const filesOf = (commit) => history.git('diff', '--name-only', '--no-renames', `${commit}^`, commit).split('\n');

const tasks = commits.map((commit, index) => {
  const files = filesOf(commit);
  const others = commits.filter((other) => other !== commit).flatMap(filesOf);
  // What its author could have named beforehand: its own source files, and no test, page or file that others need.
  const obvious = files.filter((file) => !others.includes(file) && !/^(tests?|docs?|examples)\/|^[^/]*$/.test(file));
  return { commit, files, obvious, name: `task-${index + 1}` };
});

function newRepository() {
  const repo = folderAt(path.join(tempDir(), 'project'));
  history.git('clone', '--quiet', '--shared', '--no-checkout', '.', repo.root);
  repo.git('checkout', '--quiet', '-B', 'main', start);
  assert.equal(repo.remit('init').code, 0);
  // The project's own checks need its packages, which are not what this is about.
  const { owner, policy, sharedArtifacts } = parse(repo.read('.remit/integration.yaml'));
  const checks = { checks: { start: 'node -e 0' }, globalChecks: ['start'] };
  return repo.write({ '.remit/integration.yaml': stringify({ owner, policy, sharedArtifacts, ...checks }) }).commit();
}

/** `options` are those of `remit run`, and `editOf` gives the text that a task writes to a file. */
function replay(title, { options, editOf, branchOf = () => undefined }) {
  const repo = newRepository();
  let commands = 0;
  const remit = (tree, ...args) => {
    commands++;
    const { code, stdout, stderr } = tree.remit(args);
    assert.equal(code, 0, `remit ${args.join(' ')}\n${stdout}${stderr}`);
  };
  for (const task of tasks) {
    const edits = path.join(tempDir(), 'edits.json');
    fs.writeFileSync(edits, JSON.stringify(Object.fromEntries(task.files.map((file) => [file, editOf(task, file)]))));
    const claims = task.obvious.flatMap((file) => ['--claim', file]);
    remit(
      repo,
      'run',
      task.name,
      ...claims,
      ...options,
      '--',
      process.execPath,
      path.join(__dirname, 'agent.mjs'),
      CLI,
      edits,
    );
  }
  for (const { name } of tasks) remit(repo, 'deliver', name);
  for (const { name } of tasks) {
    const branch = branchOf(name);
    remit(repo, 'integrate', name, ...(branch ? ['--branch', branch] : []));
    if (!branch) continue;
    repo.git('merge', '--squash', branch);
    repo.git('commit', '--quiet', '-m', `Merge ${branch}`);
  }

  assert.deepEqual(repo.remit('status --json').json.claims, []);
  assert.equal(repo.git('status', '--short'), '');
  assert.equal(repo.git('diff', commits.at(-1), 'HEAD', '--', '.', ':!.remit'), '');
  console.log(`${title}: no edit refused, ${commands / tasks.length} commands a task, and the project's own result.`);
}

for (const { name, commit, files, obvious } of tasks)
  console.log(
    `${name} is ${commit.slice(0, 8)}. It claims ${obvious.join(', ') || 'nothing'}, and edits ${files.join(', ')}.`,
  );
replay('In one tree', { options: [], editOf: ({ commit }, file) => textAt(commit, file) });
replay('In worktrees', {
  options: ['--worktree'],
  branchOf: (name) => `pull/${name}`,
  editOf({ commit }, file) {
    const [before, first, after] = [`${commit}^`, start, commit].map((revision) => textAt(revision, file));
    if (before === first || after === null) return after;
    const { text, clean } = mergeLines(before ?? '', first ?? '', after);
    assert.ok(clean, `${commit} changes lines of ${file} that an earlier one wrote, so it cannot be done beside it.`);
    return text;
  },
});
