import { bounded, oneLine } from '../../../base/text/text';
import { anyFailed, localResult } from '../../../core/packages/rules/contents';
import { requirePathIn } from '../../../core/paths';
import { type Cli, dirtyOption, repeated, taskOption } from '../../../hosts/cli/cli';
import { block, bullets, checkProgress, lines, markedFirst, table } from '../../../hosts/cli/print';
import { deliver, type Delivered } from '../deliver';

export function addDeliver(cli: Cli): void {
  cli
    .command('deliver', "Run the task's checks and package its edits as evidence.", [
      'deliver --summary "Discounts apply before shipping" --uncovered "Not tried with gift cards"',
      'deliver --task search --isolated --out ../search-package',
    ])
    .addOption(taskOption())
    .option('--summary <text>', 'what changed, and why')
    .option('--uncovered <text>', 'something that you did not check (repeatable)', repeated)
    .option('--isolated', "run the checks on the task's edits alone, in a scratch worktree")
    .option('--out <dir>', 'also write the package to this folder')
    .option('--include <path>', "an unattributed change that is this task's (repeatable)", repeated)
    .addOption(dirtyOption('files that were avoided at the claim and have changed since'))
    .action(async ({ task, out, include = [], ...options }) => {
      const context = await cli.open(task);
      const delivered = await deliver(context, {
        ...options,
        ...checkProgress(cli),
        out: out === undefined ? undefined : cli.resolve(out),
        include: include.map((file) => requirePathIn(context.snapshot.location, cli.resolve(file))),
      });
      cli.report({
        json: delivered.delivery,
        text: deliveryText(delivered),
        ok: !anyFailed(delivered.delivery.verification),
      });
    });
}

function deliveryText({ delivery, dir, claim }: Delivered): string {
  const { task, verification, artifacts } = delivery;
  const failed = verification.filter(({ outcome }) => outcome === 'failed');
  const seeAll = 'delivery.json in the package lists them all.';
  const listed = (items: readonly string[]) => bullets(items, seeAll);
  const changes = artifacts.map(({ change, path, verdict }) => [change, path, verdict === 'ok' ? '' : verdict]);
  const ignoring = 'If some were installed or built, have git ignore them and deliver again.';
  return lines(
    ...failed.map(({ output }) => output.trimEnd()),
    oneLine(
      failed.length > 0
        ? `${task} failed locally, and stays ${claim.state}.`
        : `Delivered ${task}: ${localResult(verification)}.`,
    ),
    block(
      'Checks',
      table(
        verification.map(({ outcome, name, note = '' }) => [outcome.replace('_', ' '), name, note]),
        '  ',
      ),
    ),
    block(
      'Changes',
      table(
        bounded(
          markedFirst(changes, ([, , verdict]) => verdict !== ''),
          `${seeAll} ${ignoring}`,
        ),
        '  ',
      ) || '  none',
    ),
    block('Proposals', listed(delivery.sharedWrites.map(({ path }) => path))),
    block(
      'Writes across claims',
      listed(
        delivery.conflicts.map(
          ({ path, writer, holder, uncertain }) =>
            `${path} of ${holder.task}, ${uncertain ? 'perhaps by' : 'by'} ${writer.task ?? 'a session without a claim'}`,
        ),
      ),
    ),
    block('Inputs that changed', listed(delivery.drift.map(({ path }) => path))),
    block(
      'Changed by nobody known and left out (add one with --include)',
      listed(delivery.unattributed.map(({ path }) => path)),
    ),
    block('Possible secrets', listed(delivery.secrets.map(({ path, line }) => `${path}:${line}`))),
    block('Not covered', listed(delivery.uncovered)),
    `Package: ${dir}`,
  );
}
