import { oneLine } from '../../base/text/text';
import { type Cli, ownTaskOption } from '../../hosts/cli/cli';
import { nextNumber } from './next';

export function addNext(cli: Cli): void {
  cli
    .command('next', 'Take the next number of a counter. No other worktree gets it.', ['next ADR'])
    .argument('<counter>')
    .addOption(ownTaskOption())
    .action(async (counter, { task }) => {
      const taken = await nextNumber(await cli.open(task), counter);
      cli.report({ json: taken, text: oneLine(taken.id) });
    });
}
