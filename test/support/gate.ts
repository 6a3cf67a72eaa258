// Drives the actions in this process, which is several times quicker than starting the command for each step.
import assert from 'node:assert/strict';
import { openContext } from '../../src/core/context';
import { claimTask } from '../../src/features/claims/claim';
import { deliver } from '../../src/features/delivery/deliver';
import { gateTask } from '../../src/features/gate/gate';
import { integrateTasks } from '../../src/features/gate/integrate';
import { proposeContent } from '../../src/features/proposals/propose';
import { contract, repository } from './repos';

export const PAGE = '# Progress\n\n- [ ] a\n- [ ] b\n';

export const as = (folder, task?) => openContext(folder.root, { task });

/** The files of a project with the tasks `a` and `b`. Each owns the folder of its name, and `page.md` is shared. */
export const projectFiles = ({ a = {}, b = {}, rules = {}, files = {} } = {}) => ({
  '.remit/integration.yaml': JSON.stringify({ owner: 'integrator', sharedArtifacts: ['page.md'], ...rules }),
  '.remit/tasks/a.json': taskFile('a', a),
  '.remit/tasks/b.json': taskFile('b', b),
  'page.md': PAGE,
  'a/file.txt': 'a\n',
  'b/file.txt': 'b\n',
  'other.txt': 'other\n',
  ...files,
});

export const project = (options = {}) => repository(projectFiles(options));

export const taskFile = (task, fields = {}) =>
  contract({ owner: `${task}-owner`, exclusivePaths: [`${task}/`], acceptance: [{ run: 'exit 0' }], ...fields });

export const globalCheck = (command) => ({ checks: { global: command }, globalChecks: ['global'] });

export async function claim(folder, task, options = {}) {
  const outcome = await claimTask(await as(folder), task, { dirty: 'keep', ...options });
  assert.ok(outcome.claim, outcome.messages.join('\n'));
  return folder;
}

export const deliverTask = async (folder, task) => deliver(await as(folder, task));

/** Claims a task, writes its files, proposes whole files, and delivers. */
export async function delivered(folder, task, files = { [`${task}/file.txt`]: 'changed\n' }, proposals = {}) {
  await claim(folder, task);
  folder.write(files);
  for (const [file, content] of Object.entries(proposals))
    await proposeContent(await as(folder, task), file, Buffer.from(content));
  await deliverTask(folder, task);
  return folder;
}

export const gate = async (folder, task) => gateTask(await as(folder), task);

export const integrate = async (folder, tasks, options = {}) =>
  integrateTasks(await as(folder), [tasks].flat(), { commit: true, ...options });

/** A report as `decision code code…`. */
export const verdictOf = ({ decision, findings }) => [decision, ...findings.map(({ code }) => code)].join(' ');

export async function assertIntegrates(folder, tasks, options = {}) {
  const outcome = await integrate(folder, tasks, options);
  for (const result of outcome.results) assert.ok(result.integrated, JSON.stringify(result.findings));
  return outcome;
}

/** The edits that the sample's three tasks ask for. */
export const BOOKSHOP_WORK = {
  'cart-model': { 'src/cart/discount.js': 'export const discount = (cents) => Math.floor(cents * 0.9);\n' },
  'checkout-api': { 'src/checkout/shipping.js': 'export const shipping = 499;\n' },
  search: {
    'src/search/author.js': 'export const byAuthor = (books, name) => books.filter((b) => b.author === name);\n',
  },
};
