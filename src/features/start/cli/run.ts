import { type Cli, dirtyOption } from '../../../hosts/cli/cli';
import { shellOption, waiting, waitOption } from '../../exclusive/cli/exclusive';
import { runUnderClaim } from '../run';

export function addRun(cli: Cli): void {
  cli
    .command('run', 'Claim a task, run a program as its session, and pause the claim when the program ends.', [
      'run cart-model -- claude',
      "run search --shell -- 'npm start -- --port $REMIT_PORT'",
    ])
    .argument('<task>')
    .argument('<command...>')
    .addOption(dirtyOption('uncommitted changes inside its paths'))
    .addOption(waitOption())
    .addOption(shellOption())
    .action(async (task, words, { dirty, wait, shell }) => {
      const context = await cli.open(task);
      const onProblem = (message: string) => cli.note(`remit: ${message}`);
      const options = { ...waiting(cli, context, wait), dirty, onProblem };
      process.exitCode = await runUnderClaim(context, task, { words, shell, cwd: cli.directory }, options);
    });
}
