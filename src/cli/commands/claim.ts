import { amendClaim } from '../../actions/amend';
import { type ClaimOutcome, claimTask } from '../../actions/claim';
import { preflightTask } from '../../actions/preflight';
import { claimOf, type Context } from '../../actions/session';
import { claimViewer } from '../../actions/status';
import { isClaimable } from '../../model/preflight';
import { oneLine, some } from '../../model/text';
import { type Cli, dirtyOption, type Report, taskOption } from '../cli';
import { bullets, claimIdLine, lines, preflightText } from '../print';

export function addClaim(cli: Cli): void {
  cli
    .command('preflight', 'Tell whether a task can be claimed, and if not, why.', ['preflight checkout-api'])
    .argument('<task>')
    .action(async (task) => {
      const result = preflightTask((await cli.open()).snapshot, task);
      cli.report({ json: { task, ...result }, text: preflightText(task, result), ok: isClaimable(result) });
    });

  cli
    .command('claim', "Take hold of a task's paths and resources.", [
      'claim cart-model',
      'claim cart-model --dirty keep',
      'claim cart-model --take-over --owner bob',
    ])
    .argument('<task>')
    .addOption(dirtyOption('uncommitted changes inside its paths'))
    .option('--take-over', "replace the task's present claim, whose sessions may then no longer write")
    .option('--owner <name>', "who holds the claim (default: the contract's owner)")
    .action(async (task, options) => {
      const context = await cli.open();
      cli.report(claimReport(context, task, await claimTask(context, task, options), 'Claimed'));
    });

  cli
    .command('amend', "Take the contract's new terms through preflight and into the claim.", [
      'amend',
      'amend --task cart-model --dirty keep',
    ])
    .addOption(taskOption())
    .addOption(dirtyOption('uncommitted changes inside the new paths'))
    .action(async ({ task, dirty }) => {
      const context = await cli.open(task);
      cli.report(claimReport(context, claimOf(context).task, await amendClaim(context, dirty), 'Amended'));
    });
}

export function claimReport(
  { snapshot }: Context,
  task: string,
  { claim, ...result }: ClaimOutcome,
  verb: string,
): Report {
  if (!claim) return { json: { task, ...result }, text: preflightText(task, result), ok: false };
  const paths = some(claim.terms.exclusivePaths, 8) || 'no paths, since it is read-only';
  return {
    json: { task, ...result, claim: claimViewer(snapshot)(claim) },
    text: lines(oneLine(`${verb} ${task} for ${claim.owner}: ${paths}`), bullets(result.messages), claimIdLine(claim)),
  };
}
