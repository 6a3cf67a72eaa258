import { Argument } from '@commander-js/extra-typings';
import { applyPlan, type InstallPlan, kindOfChange, planInstall, planUninstall } from '../../actions/install/install';
import { locate } from '../../actions/snapshot';
import { RemitError } from '../../model/errors';
import { TARGETS } from '../../model/install/commands';
import { oneLine } from '../../model/text';
import type { Cli } from '../cli';
import { lines } from '../print';

const DRY_RUN = 'list the files that would change, and write nothing';
const DONE = { added: 'Created', modified: 'Changed', deleted: 'Removed' };
const PLANNED = { added: 'Would create', modified: 'Would change', deleted: 'Would remove' };

export function addInstall(cli: Cli): void {
  const target = () => new Argument('<target>').choices(TARGETS);

  cli
    .command('install', "Add Remit's hooks and MCP server to an agent's settings, or its commit hook to git.", [
      'install claude',
      'install git --strict',
    ])
    .addArgument(target())
    .option('--strict', 'for git: refuse a person without a task too, instead of warning')
    .option('--dry-run', DRY_RUN)
    .action(async (name, { strict, dryRun = false }) => {
      if (strict && name !== 'git') throw new RemitError('input', 'usage', '--strict is for "remit install git" only.');
      carryOut(cli, await planInstall(locate(cli.directory), name, { strict }), dryRun, 'is installed already');
    });

  cli
    .command('uninstall', 'Take out what "install" added, and nothing else.', ['uninstall claude', 'uninstall git'])
    .addArgument(target())
    .option('--dry-run', DRY_RUN)
    .action(async (name, { dryRun = false }) => {
      carryOut(cli, await planUninstall(locate(cli.directory), name), dryRun, 'is not installed');
    });
}

function carryOut(cli: Cli, plan: InstallPlan, dryRun: boolean, otherwise: string): void {
  if (!dryRun) applyPlan(plan);
  const { target, notes } = plan;
  const changes = plan.changes.map((change) => ({ path: change.path, change: kindOfChange(change) }));
  cli.report({
    json: { target, changes, notes },
    text: lines(
      ...changes.map(({ path, change }) => oneLine(`${(dryRun ? PLANNED : DONE)[change]} ${path}`)),
      changes.length === 0 && `Remit ${otherwise} for ${target}.`,
      ...notes.map(oneLine),
    ),
  });
}
