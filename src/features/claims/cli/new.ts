import { RemitError } from '../../../base/errors';
import { oneLine, operands, some } from '../../../base/text/text';
import type { Acceptance } from '../../../core/contracts/rules/types';
import { claimViewer } from '../../../core/ledger/claimView';
import { readSnapshot } from '../../../core/snapshot';
import { type Cli, repeated } from '../../../hosts/cli/cli';
import { bullets, lines, preflightText } from '../../../hosts/cli/print';
import { patternOf, writeContract } from '../contracts';
import { taskFromSession } from '../fromSession';
import { newFromFile } from './newFromFile';

export function addNew(cli: Cli): void {
  cli
    .command('new', 'Write a contract for a new task.', [
      'new gift-cards src/gifts test/gifts --run "npm test"',
      'new docs-pass "docs/**/*.md" --owner alice --review "It reads well"',
      'new gift-cards --from-session claude-1',
      'new gift-cards --from specs/004-gift-cards/tasks.md',
    ])
    .argument('<task>')
    .argument('[paths...]', 'its exclusive paths: files, folders or quoted patterns')
    .option('--title <text>')
    .option('--owner <name>', 'default: your git user.name')
    .option('--run <command>', 'a command that must pass (repeatable)', repeated)
    .option('--check <name>', 'a check from integration.yaml that must pass (repeatable)', repeated)
    .option('--review <text>', 'something that a person must confirm (repeatable)', repeated)
    .option('--depends-on <task>', 'a task that must be integrated first (repeatable)', repeated)
    .option('--read-only', 'for an audit or a review, which needs no paths')
    .option('--from <file>', "offer the paths that this task file names, such as spec-kit's tasks.md")
    .option('--from-session <session>', 'cover what this session has changed, and claim the task for it')
    .action(
      async (
        id,
        paths,
        { run = [], check = [], review = [], title, owner, dependsOn, readOnly, from, fromSession },
      ) => {
        if (from !== undefined && fromSession !== undefined)
          throw new RemitError('input', 'usage', 'Give --from or --from-session, not both.');
        const context = await cli.open();
        const { snapshot } = context;
        const unknown = check.find((name) => !Object.hasOwn(snapshot.integration.checks, name));
        if (unknown !== undefined) {
          throw new RemitError(
            'input',
            'unknown_check',
            `.remit/integration.yaml has no check named ${unknown}. Add it there, or use --run.`,
          );
        }
        const acceptance: Acceptance[] = [
          ...check.map((name) => ({ kind: 'check' as const, name })),
          ...run.map((command) => ({ kind: 'run' as const, command })),
          ...review.map((text) => ({ kind: 'review' as const, text })),
        ];
        const exclusivePaths = paths.map((argument) => patternOf(cli, snapshot, argument));
        const task = { id, title, owner, exclusivePaths, acceptance, dependsOn, readOnly };
        if (fromSession !== undefined) {
          const { claim, file, ...result } = await taskFromSession(context, fromSession, task);
          const said =
            claim && oneLine(`Wrote ${file}, and claimed it for ${fromSession}: ${some(claim.terms.exclusivePaths)}`);
          const view = claim && claimViewer(await readSnapshot(snapshot.location))(claim);
          cli.report({
            json: { task: id, file: claim ? file : null, ...result, claim: view },
            text: said ? lines(said, bullets(result.messages)) : preflightText(id, result),
            ok: !!claim,
          });
          return;
        }
        if (from !== undefined) {
          cli.report(await newFromFile(cli, snapshot, from, task));
          return;
        }
        const file = writeContract(snapshot, task);
        cli.report({
          json: { task: id, file },
          text: oneLine(`Wrote ${file}. Claim it with "remit claim ${operands([id])}".`),
        });
      },
    );
}
