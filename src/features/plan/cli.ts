import { count } from '../../base/text/text';
import type { Cli } from '../../hosts/cli/cli';
import { planOf } from './plan';
import { planText } from './rules/text';

const PAIRS_SHOWN = 50;

export function addPlan(cli: Cli): void {
  cli
    .command('plan', 'Tell which open tasks can run together, and why the others cannot.', ['plan', 'plan --json'])
    .option('--all', `list every pair that cannot run together, not only the first ${PAIRS_SHOWN}`)
    .action(async ({ all }) => {
      const { snapshot } = await cli.open();
      const plan = await planOf(snapshot);
      const { problems } = snapshot.rules;
      const errors = problems.filter(({ severity }) => severity === 'error').length;
      const caveat = `\n\nThe contracts have ${count(errors, 'error')}, so tasks may be missing here. See "remit status".`;
      cli.report({
        json: { ...plan, problems },
        text: planText(plan, all ? Infinity : PAIRS_SHOWN) + (errors > 0 ? caveat : ''),
        ok: plan.blocked.length === 0,
      });
    });
}
