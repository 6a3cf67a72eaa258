import { type ClaimView, readLog, type Status, statusOf } from '../../actions/status';
import { describeEvent } from '../../model/ledger/describe';
import { ago, some } from '../../model/text';
import { type Cli, wholeNumber } from '../cli';
import { block, bullets, table } from '../print';

export function addStatus(cli: Cli): void {
  cli.command('status', 'List claims, open tasks and problems.', ['status', 'status --json']).action(async () => {
    const status = statusOf((await cli.open()).snapshot);
    cli.report({ json: status, text: statusText(status) });
  });
}

export function addLog(cli: Cli): void {
  cli
    .command('log', 'Tell who decided what, and on which evidence.', ['log', 'log --task cart-model --limit 200'])
    .option('--task <task>', "only this task's events")
    .option('--limit <count>', 'how many of the latest events', wholeNumber, 50)
    .action(async ({ task, limit }) => {
      const entries = readLog((await cli.open()).snapshot, limit, task);
      const rows = entries.map((entry) => [`${entry.at.slice(0, 19)}Z`, `${entry.by} ${describeEvent(entry)}`]);
      cli.report({ json: entries, text: table(rows) || 'Nothing has happened yet.' });
    });
}

function statusText({ claims, tasks, done, sharedArtifacts, problems }: Status): string {
  if (claims.length + tasks.length + done.length + problems.length === 0)
    return 'There are no tasks yet. Write one with "remit new TASK PATH…".';
  const taskRows = tasks.map(({ task, owner, status, messages }) => [
    task,
    owner,
    status.replace('_', ' '),
    messages[0] ?? '',
  ]);
  return [
    block('Claims', table(claims.map(claimRow), '  ') || '  none'),
    block('Open tasks', table(taskRows, '  ')),
    block('Done', done.length > 0 ? `  ${some(done, 10)}` : ''),
    block('Shared artifacts', `  ${some(sharedArtifacts, 10)}`),
    block('Problems', bullets(problems.map(({ file, line, message }) => `${file}:${line}: ${message}`))),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function claimRow(claim: ClaimView): string[] {
  const { task, owner, agent, state, stale, reason, lastActivity, where, worktree, exclusivePaths } = claim;
  const place = {
    here: 'here',
    other_worktree: worktree ?? '',
    other_machine: 'on another machine',
    gone: 'its worktree is gone',
  }[where];
  return [
    task,
    agent ? `${owner} (${agent})` : owner,
    (stale ? 'stale' : state) + (reason ? `: ${reason}` : ''),
    ago(lastActivity, Date.now()),
    place,
    some(exclusivePaths),
  ];
}
