import { judgeFiles } from '../../actions/judge';
import { describeJudgement, nextStep } from '../../model/verdictText';
import type { Cli } from '../cli';
import { taskOption } from '../cli';
import { table } from '../print';

export function addCheck(cli: Cli): void {
  cli
    .command('check', 'Tell whether this session may write each path.', ['check --task cart-model src/cart/cart.js'])
    .argument('<paths...>')
    .addOption(taskOption())
    .action(async (paths, { task }) => {
      const judged = await judgeFiles(
        paths.map((file) => cli.resolve(file)),
        cli.hints(task),
        { thorough: true },
      );
      const json = judged.map((judgement) => {
        const { path, verdict, holder, context } = judgement;
        const message =
          verdict === 'ok'
            ? undefined
            : `${describeJudgement(judgement, context.session)} ${nextStep(judgement, context.session)}`.trim();
        return { path, verdict, owner: holder.owner, task: holder.task, message };
      });
      cli.report({
        json,
        text: table(json.map(({ verdict, path, message }) => [verdict, message ?? path])),
        ok: judged.every(({ verdict }) => verdict === 'ok'),
      });
    });
}
