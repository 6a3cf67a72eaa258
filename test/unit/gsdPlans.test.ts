import assert from 'node:assert/strict';
import { editContract } from '../../src/core/contracts/rules/edit';
import { parseContracts } from '../../src/core/contracts/rules/parse';
import { PLAN_PATTERN } from '../../src/core/contracts/rules/plans';
import { passes } from '../../src/core/ownership/rules/verdict';
import { SnapshotWatcher } from '../../src/core/watch';
import { authoringContext, knownFiles } from '../../src/features/authoring/authoring';
import { lintFile } from '../../src/features/authoring/rules/lint';
import { widenClaim } from '../../src/features/claims/amend';
import { endDoneClaims } from '../../src/features/claims/endClaims';
import { signPackage } from '../../src/features/gate/rulings';
import { checkBranch } from '../../src/features/guard/checkBranch';
import { proposeSetup } from '../../src/features/setup/rules/proposeSetup';
import { statusOf } from '../../src/features/status/status';
import { as, assertIntegrates, claim, deliverTask } from '../support/gate';
import { repository, until } from '../support/repos';

const planFile = (id) => `.planning/phases/01-shop/${id}-PLAN.md`;
const summary = (id) => `.planning/phases/01-shop/${id}-SUMMARY.md`;
const FILE = planFile('01-03');
const BODY = '<objective>\nBuild the cart. Then more.\n</objective>\n<verify>exit 1</verify>\n';
const plan = (fields) => `---\nphase: 01-shop\n${fields}\nmust_haves:\n  truths:\n    - "a" is not: YAML\n---\n${BODY}`;
const read = (text, file = FILE) => {
  const { contracts, problems } = parseContracts(file, text, { root: '/shop' });
  const terms = contracts[0]?.terms;
  return { ...terms, paths: terms?.exclusivePaths.slice(0, -1), codes: problems.map(({ code }) => code) };
};

describe('reading a GSD plan', () => {
  it('gives the id, a title and its own summary, and takes no command', () => {
    const { id, title, exclusivePaths, acceptance, codes } = read(
      plan('files_modified: [a.js]\nacceptance: [{run: x}]'),
    );
    assert.deepEqual(
      [id, title, exclusivePaths, acceptance, codes],
      ['01-03', 'Build the cart', ['a.js', summary('01-03')], [], []],
    );
    assert.equal(read(plan(''), '.planning/quick/7-fix/7-PLAN.md').id, 'quick-7');
  });

  for (const [name, text, paths, codes = []] of [
    [
      'remarks',
      plan('files_modified:\n  # New\n  - a.js (new, or b)\n  - b.js # why\n  - `c.js`\n  - d.js (new: x)'),
      ['a.js', 'b.js', 'c.js', 'd.js'],
    ],
    [
      'routes and globs',
      plan('files_modified: [app/(shop)/[id]/page.tsx, *.md, "a\\b.js"]'),
      ['app/(shop)/[id]/page.tsx', '*.md', 'a/b.js'],
    ],
    ['a sentence', plan('files_modified:\n  - "All files that use a, b, etc."\n  - a.js'), ['a.js'], ['not_a_path']],
    ['a path elsewhere', plan('files_modified: [~/x.js, /shop/a.js]'), ['a.js'], ['path_outside_repository']],
    ['an empty list', plan('files_modified: []'), []],
    ['a fenced block', '# Plan\n\n```yaml\nwave: 1\nfiles_modified:\n  - a.js\n```\n\n- prose\n', ['a.js']],
    ['files by task', `${plan('wave: 1')}<files>a.js (new), b.js</files>\n`, ['a.js', 'b.js']],
    ['no files', '# Fix it\n', [], ['plan_without_files']],
    ['Windows line ends', plan('files_modified:\n- a.js').replaceAll('\n', '\r\n'), ['a.js']],
  ] as [string, string, string[], string[]?][]) {
    it(`reads and widens one with ${name}`, () => {
      assert.deepEqual([read(text).paths, read(text).codes], [paths, codes]);
      const edited = Buffer.from(
        editContract(FILE, Buffer.from(text), '01-03', { addExclusivePaths: ['z/'] }, { root: '/shop' }),
      ).toString();
      assert.deepEqual([read(edited).paths, read(edited).title], [[...paths, 'z/'], read(text).title]);
      for (const line of text.split('\n')) assert.ok(line.startsWith('files_modified') || edited.includes(line), line);
    });
  }

  it('does not load a list that is broken', () => {
    assert.deepEqual(
      [read(plan('files_modified: [a.js')).id, read(plan('files_modified: [a.js')).codes],
      [undefined, ['syntax']],
    );
  });

  it('reads dependencies as text', () => {
    const { dependsOn, codes } = read(
      plan('depends_on: [01, 2, 02.1-01, "3-10", 04-01-PLAN.md, the API]\nfiles_modified: []'),
    );
    assert.deepEqual([dependsOn, codes], [['01-01', '01-02', '02.1-01', '03-10', '04-01'], ['unknown_dependency']]);
  });

  it("reads one that has a contract's keys by those", () => {
    const { id, exclusivePaths } = read('---\nexclusivePaths: [a/]\n---\n');
    assert.deepEqual([id, exclusivePaths], ['01-03-PLAN', ['a/']]);
  });

  it('is proposed by init only where there are plans', () => {
    const proposed = (file) => proposeSetup([file], () => '').integration.contracts;
    assert.deepEqual([proposed(FILE), proposed('.planning/STATE.md')], [[PLAN_PATTERN], undefined]);
  });
});

describe('working from GSD plans', () => {
  const project = (rules = {}) =>
    repository({
      '.remit/integration.yaml': JSON.stringify({
        sharedArtifacts: ['.planning/STATE.md'],
        contracts: [PLAN_PATTERN],
        ...rules,
      }),
      '.planning/STATE.md': 'state\n',
      [planFile('01-01')]: plan('files_modified:\n  - a.js\n  - .planning/STATE.md'),
      [planFile('01-02')]: plan('wave: 2\ndepends_on: [1]\nfiles_modified: [a.js]'),
      [planFile('01-04')]: plan('files_modified: [broken'),
      [summary('01-04')]: 'done\n',
    });
  const standing = async (folder) => {
    const { claims, tasks, done, problems } = statusOf((await as(folder)).snapshot);
    assert.deepEqual(problems, []);
    return [
      ...claims.map(({ task }) => `${task} claimed`),
      ...tasks.map(({ task, status }) => `${task} ${status}`),
      ...done.map((task) => `${task} done`),
    ];
  };

  it('ends a claim at its summary, and lets the next plan through the gate', async () => {
    const repo = project();
    assert.deepEqual(await standing(repo), ['01-01 ready', '01-02 blocked']);
    const { snapshot } = await as(repo);
    const context = authoringContext(snapshot, knownFiles(snapshot));
    for (const id of ['01-01', '01-02', '01-04'])
      assert.deepEqual(await lintFile(planFile(id), repo.read(planFile(id)), context), []);

    await claim(repo, '01-01');
    assert.equal((await as(repo)).snapshot.claims[0].owner, repo.git('config', 'user.name'));
    const linked = repo.worktree('next');
    const heard = [];
    const watcher = new SnapshotWatcher((what) => heard.push(what));
    try {
      watcher.follow((await as(linked)).snapshot);
      repo.write({ 'a.js': '1\n', [summary('01-01')]: 'done\n' });
      await until(() => heard.includes('state'));
    } finally {
      watcher.dispose();
    }
    assert.deepEqual(await standing(linked), ['01-02 ready', '01-01 done']);
    assert.equal((await endDoneClaims(await as(repo.commit()))).length, 1);

    linked.git('merge', '-q', repo.git('branch', '--show-current'));
    await claim(linked, '01-02');
    assert.ok((await widenClaim(await as(linked), ['b.js'])).claim);
    linked.write({ 'a.js': '2\n', 'b.js': '2\n', [summary('01-02')]: 'done\n' });
    await deliverTask(linked, '01-02');
    await signPackage(await as(repo), '01-02', { name: 'reviewer' });
    await assertIntegrates(repo, '01-02');
    assert.deepEqual([repo.read('b.js'), repo.read(summary('01-02'))], ['2\n', 'done\n']);
  });

  it('judges a branch as the plan whose summary it brings', async () => {
    const repo = project({ owner: 'lead', checks: { unit: 'exit 0' }, globalChecks: ['unit'] });
    const base = repo.git('rev-parse', 'HEAD');
    const { snapshot } = await as(repo);
    assert.deepEqual(snapshot.planned[0].terms.acceptance, [{ kind: 'check', name: 'unit', command: 'exit 0' }]);
    repo.write({ 'a.js': '1\n', 'c.js': '1\n', '.planning/STATE.md': 'on\n', [summary('01-01')]: 'done\n' }).commit();
    const { files } = await checkBranch(snapshot.location, base, {});
    assert.deepEqual(
      files.filter((file) => !passes(file)).map(({ path }) => path),
      ['c.js'],
    );
  });
});
