import { oneLine } from '../../../base/text/text';
import { claimViewer } from '../../../core/ledger/claimView';
import { Cli, taskOption } from '../../../hosts/cli/cli';
import { lines } from '../../../hosts/cli/print';
import { finishTask } from '../finish';
import { appliedText, unappliedText } from '../rules/doneRecord';

export function addFinish(cli: Cli): void {
  cli
    .command('finish', "Write the done record and the proposals on the task's branch, without the gate.", [
      'finish --summary "Discounts apply before shipping"',
    ])
    .addOption(taskOption())
    .option('--summary <text>', "for whoever comes next (default: the last package's summary)")
    .action(async ({ task, summary }) => {
      const context = await cli.open(task);
      const { claim, record, integrated, applied, unapplied } = await finishTask(context, summary);
      const end = integrated ? '' : ` The claim ends when it reaches ${claim.target ?? 'the main worktree'}.`;
      cli.report({
        json: {
          claim: claimViewer(context.snapshot)(claim, integrated ? 'integrated' : undefined),
          record,
          applied,
          unapplied,
        },
        text: lines(
          oneLine(`Finished ${claim.task} and wrote ${record}. Commit it with your work.${end}`),
          applied.length > 0 && appliedText(applied),
          unapplied.length > 0 && unappliedText(unapplied),
        ),
      });
    });
}
