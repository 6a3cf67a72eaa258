import fs from 'node:fs';
import { Option } from '@commander-js/extra-typings';
import { RemitError } from '../../base/errors';
import { count, oneLine } from '../../base/text/text';
import { requirePathIn } from '../../core/paths';
import { type Cli, taskOption } from '../../hosts/cli/cli';
import { proposeChange, proposeContent, proposeNote, withdrawProposals } from './propose';

export function addPropose(cli: Cli): void {
  cli
    .command(
      'propose',
      'Hand a change to a shared artifact to the integrator. With no option, the change on disk is taken and the file is put back.',
      [
        'propose docs/progress.md',
        'propose docs/progress.md --from progress.draft.md',
        'propose docs/glossary.md --note "Add an entry for Discount"',
      ],
    )
    .summary('Hand a change to a shared artifact to the integrator.')
    .argument('<path>')
    .addOption(taskOption())
    .addOption(new Option('--from <file>', 'the whole new content').conflicts(['note', 'withdraw']))
    .addOption(new Option('--note <text>', 'the change, in prose').conflicts('withdraw'))
    .option('--withdraw', "take back this task's proposals for the path")
    .action(async (argument, { task, from, note, withdraw }) => {
      const context = await cli.open(task);
      const file = requirePathIn(context.snapshot.location, cli.resolve(argument));
      if (withdraw) {
        const withdrawn = withdrawProposals(context, file);
        cli.report({
          json: { withdrawn },
          text: oneLine(`Withdrew ${count(withdrawn.length, 'proposal')} for ${file}.`),
        });
        return;
      }
      const proposal = await (note !== undefined
        ? proposeNote(context, file, note)
        : from !== undefined
          ? proposeContent(context, file, readSource(cli.resolve(from)))
          : proposeChange(context, file));
      const putBack = note === undefined && from === undefined ? ' and put the file back' : '';
      cli.report({
        json: { proposal },
        text: oneLine(`Proposed a change to ${file}${putBack}. It travels with the next delivery.`),
      });
    });
}

function readSource(file: string): Buffer {
  try {
    return fs.readFileSync(file);
  } catch (error) {
    throw new RemitError(
      'input',
      'unreadable_file',
      `Cannot read ${file} (${(error as Error).message}). Check the value of --from.`,
    );
  }
}
