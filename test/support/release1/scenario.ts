// One day's work through the command. The record is keyed by these steps, so add none and change none.
import { contract, folderAt, repository, tempDir } from '../repos';
import type { Facts } from './surface';

/** Keys whose values a program branches on. */
const WORDS = /\.(code|decision|kind|reasons\[\]|route|state|status|type|verdict|where)$/;

/** Each key's path, with its type. */
function shapeOf(value, at = ''): string[] {
  if (Array.isArray(value)) return [`${at}: array`, ...value.flatMap((item) => shapeOf(item, `${at}[]`))];
  if (value === null) return [`${at}: null`];
  if (typeof value !== 'object') return [`${at}: ${WORDS.test(at) ? JSON.stringify(value) : typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => shapeOf(item, `${at}.${key}`));
}

/** The exit code and the shape of the JSON of each step. */
export function scenarioFacts(): Facts {
  const facts: Facts = {};
  const repo = repository({
    '.remit/integration.yaml':
      'owner: lead\nsharedArtifacts: [progress.md]\nchecks: { unit: node -e 0 }\nglobalChecks: [unit]\n' +
      "counters: { ADR: { format: 'ADR-{n:4}' } }\n",
    '.remit/tasks/cart.json': contract({
      exclusivePaths: ['cart/'],
      inputSnapshot: ['api.md'],
      acceptance: ['unit', { review: 'It reads well' }],
    }),
    '.remit/tasks/rival.json': contract({ exclusivePaths: ['cart/*.txt'] }),
    '.remit/tasks/later.json': contract({ exclusivePaths: ['later/'], dependsOn: ['cart'] }),
    '.remit/tasks/broken.yaml': 'owner: [\n',
    '.github/CODEOWNERS': '/api.md @team\n',
    'api.md': 'Cents\n',
    'progress.md': 'Begun\n',
    'cart/a.txt': 'a\n',
  });
  function step(line: string, { folder = repo, input = '', env = {} } = {}) {
    const { code, stdout } = folder.remit(`--json ${line}`, { input, env });
    const json = stdout ? JSON.parse(stdout) : undefined;
    facts[`${Object.keys(facts).length + 1}. ${line}`] = [`exit ${code}`, ...new Set(shapeOf(json))];
    return json;
  }
  const steps = (...lines: string[]) => lines.forEach((line) => step(line));

  steps('no-such-command', 'pause', 'claim no-such-task', 'claim later');
  steps('new search search/ --owner bob --check unit --title Search', 'new search search/', 'plan');
  repo.commit().append('cart/a.txt', 'b\n');
  steps('claim cart', 'claim cart --dirty keep', 'preflight rival');
  steps('who cart/a.txt search/a.txt progress.md api.md free.txt', 'check cart/a.txt');
  steps('check --task cart search/a.txt progress.md free.txt', 'next ADR');
  step('explain --quiet', { input: 'cart/a.txt:1:1: error\n' });
  steps('pause', 'stop --reason input-drift', 'resume', 'decide Round --evidence ADR --rejected Floor');
  steps('effect Mailed --outcome done', 'amend', 'wait --task cart');
  steps('exclusive --task cart -- node -e process.exit(7)', 'exclusive --resource db -- no-such-program');

  repo.write({ 'api.md': 'Euros\n' }).git('commit', '-qm', 'Use euros', 'api.md');
  steps('drift', 'acknowledge', 'propose progress.md --note Done', 'gate cart', 'deliver --summary Done');
  steps('return cart --reason Again', 'deliver --uncovered Gifts', 'integrate cart');
  steps('overrule cart review_unsigned --reason Trivial', 'sign cart --as dana', 'settle cart progress.md');
  steps('settle cart progress.md --keep target', 'gate cart');

  const linked = folderAt(step('claim search --worktree').claim.worktree);
  linked.write({ 'search/a.txt': 'a\n', 'cart/a.txt': 'c\n' }).git('add', '-A');
  step('check --staged', { folder: linked });
  steps('status', 'integrate cart', 'cleanup search');
  linked.git('checkout', 'HEAD', 'cart');
  step('handoff --to erin --next Test', { folder: linked });
  steps('handoff show search', 'handoff reject search --reason Away');
  step('handoff --to erin', { folder: linked });
  step('handoff withdraw', { folder: linked });
  step('handoff --to erin', { folder: linked });
  steps('handoff accept search', 'finish --task search');
  repo.commit();
  steps('check --base HEAD~1', 'cleanup', 'run later -- node -e 0', 'release --task later');

  const remote = tempDir();
  repo.git('init', '-q', '--bare', remote);
  repo.git('remote', 'add', 'origin', remote);
  steps('share origin', 'sync', 'share --off', 'log --limit 100');
  steps('install claude --dry-run', 'install git', 'uninstall git');
  repo.write({ '.git/remit/clone.json': '{' });
  steps('doctor --dry-run', 'doctor');
  step('init --dry-run', { folder: repository({ 'package.json': '{"scripts":{"test":"node --test"}}' }) });
  step('claim rival', { env: { PATH: tempDir() } });
  return facts;
}
