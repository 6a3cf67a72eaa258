import { RemitError } from '../../base/errors';
import { oneLine, operands } from '../../base/text/text';
import type { Offer } from '../../core/ledger/rules/offer';
import type { Handoff } from '../../core/packages/rules/handoffFormat';
import { catchUpIfOnline } from '../../core/remote/sync';
import { type Cli, dirtyOption, repeated, taskOption } from '../../hosts/cli/cli';
import { lines } from '../../hosts/cli/print';
import { claimReport, pathOption, worktreeOptions } from '../start/cli/claim';
import { acceptHandoff } from './accept';
import { offerHandoff, readOffer, rejectHandoff, withdrawHandoff } from './offer';
import { describeHandoff } from './rules/describe';

export function addHandoff(cli: Cli): void {
  const command = cli
    .command('handoff', 'Offer a task with its unfinished work to another owner, or answer an offer.', [
      'handoff --to bob --goal "Discounts before shipping" --next "Cover gift cards"',
      'handoff show cart-model',
      'handoff accept cart-model --worktree',
      'handoff reject cart-model --reason "I am away until Monday"',
    ])
    .addOption(taskOption())
    .option('--to <owner>', 'who is to take the task')
    .option('--goal <text>', "what the task is for (default: the contract's title)")
    .option('--next <text>', 'a step that comes next (repeatable)', repeated)
    .option('--scope <pattern>', "pass on only this part of the claim's paths, from the root (repeatable)", repeated)
    .action(async ({ task, to, ...options }) => {
      if (to === undefined)
        throw new RemitError(
          'input',
          'usage',
          'Name the receiver with --to, or answer an offer.\nSee "remit handoff --help".',
        );
      reportOffer(cli, await offerHandoff(await cli.open(task), { to, ...options }));
    });

  command
    .command('show')
    .description('Read an offer.')
    .argument('<task>')
    .action(async (task) => {
      const { snapshot } = await catchUpIfOnline(await cli.open());
      reportOffer(cli, (await readOffer(snapshot, task)).handoff);
    });

  command
    .command('accept')
    .description('Verify an offer, take its work into this worktree, and take the claim.')
    .argument('<task>')
    .option('--worktree', 'take it into a new branch and worktree')
    .addOption(pathOption())
    .addOption(dirtyOption('your own uncommitted changes inside its paths'))
    .action(async (task, options) => {
      const context = await cli.open();
      const { handoff, ...outcome } = await acceptHandoff(context, task, {
        ...options,
        ...worktreeOptions(cli, options.path),
      });
      const { json, text, ok } = claimReport(context, task, outcome, 'Accepted');
      cli.report({
        json: { ...json, handoff: { ...handoff, state: outcome.claim ? 'accepted' : 'offered' } },
        text: lines(outcome.claim && describeHandoff(handoff, undefined, '"git status" lists the work.'), text),
        ok,
      });
    });

  command
    .command('reject')
    .description('Turn an offer down. The claim stays with its owner.')
    .argument('<task>')
    .requiredOption('--reason <text>', 'why')
    .action(async (task, { reason }) => {
      reportEnd(cli, await rejectHandoff(await cli.open(), task, reason), 'Rejected', reason);
    });

  command
    .command('withdraw')
    .description('Take your offer back.')
    .argument('[task]')
    .action(async (task) =>
      reportEnd(cli, await withdrawHandoff(await cli.open(task ?? command.opts().task)), 'Withdrew'),
    );
}

function reportOffer(cli: Cli, handoff: Handoff): void {
  cli.report({
    json: { handoff: { ...handoff, state: 'offered' } },
    text: lines(
      oneLine(`${handoff.from} offers ${handoff.task} to ${handoff.to}.`),
      describeHandoff(handoff),
      `The receiver runs "remit handoff accept ${operands([handoff.task])}", or "remit handoff reject ${operands([handoff.task], '--reason TEXT')}".`,
    ),
  });
}

function reportEnd(
  cli: Cli,
  { handoff: id, task, to, goal }: Offer,
  verb: 'Rejected' | 'Withdrew',
  reason?: string,
): void {
  cli.report({
    json: { handoff: { id, task, to, goal, state: verb === 'Rejected' ? 'rejected' : 'withdrawn', reason } },
    text: oneLine(`${verb} the handoff of ${task}. The claim stays where it is.`),
  });
}
