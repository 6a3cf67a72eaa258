import { oneLine } from '../../base/text/text';
import type { Cli } from '../../hosts/cli/cli';
import { lines } from '../../hosts/cli/print';
import { type Cleaned, cleanUpWorktrees } from './cleanup';

export function addCleanup(cli: Cli): void {
  cli
    .command('cleanup', 'Remove the task worktrees and branches whose work is integrated.', [
      'cleanup --dry-run',
      'cleanup cart-model --delete-ignored',
    ])
    .argument('[task...]', 'only these tasks; exits with 1 when one of their worktrees must stay')
    .option('--dry-run', 'tell what would happen, and remove nothing')
    .option('--delete-ignored', 'let files that git ignores, such as .env, go with a worktree')
    .action(async (tasks, options) => {
      const results = await cleanUpWorktrees(await cli.open(), { tasks, ...options });
      const describe = ({ path, kept }: Cleaned) =>
        kept
          ? `Kept ${path}: ${kept.message}${kept.reason === 'ignored_files' ? ' Move them, or pass --delete-ignored.' : ''}`
          : `${options.dryRun ? 'Would remove' : 'Removed'} ${path}`;
      cli.report({
        json: { worktrees: results.map((result) => ({ ...result, removed: !result.kept && !options.dryRun })) },
        text: lines(...results.map(describe).map(oneLine)) || 'There are no task worktrees.',
        ok: results.every(({ kept }) => !kept || (tasks.length === 0 && kept.reason !== 'failed')),
      });
    });
}
