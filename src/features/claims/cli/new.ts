import path from 'node:path';
import { RemitError } from '../../../base/errors';
import { oneLine, operands } from '../../../base/text/text';
import type { Acceptance } from '../../../core/contracts/rules/types';
import { requirePathIn } from '../../../core/paths';
import type { Snapshot } from '../../../core/snapshot';
import { type Cli, repeated } from '../../../hosts/cli/cli';
import { patternFor, writeContract } from '../contracts';

export function addNew(cli: Cli): void {
  cli
    .command('new', 'Write a contract for a new task.', [
      'new gift-cards src/gifts test/gifts --run "npm test"',
      'new docs-pass "docs/**/*.md" --owner alice --review "It reads well"',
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
    .action(async (id, paths, { run = [], check = [], review = [], title, owner, dependsOn, readOnly }) => {
      const { snapshot } = await cli.open();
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
      const file = writeContract(snapshot, { id, title, owner, exclusivePaths, acceptance, dependsOn, readOnly });
      cli.report({
        json: { task: id, file },
        text: oneLine(`Wrote ${file}. Claim it with "remit claim ${operands([id])}".`),
      });
    });
}

/** An argument is relative to the current folder; a pattern is anchored at the root. */
function patternOf(cli: Cli, snapshot: Snapshot, argument: string): string {
  if (argument.startsWith('!')) return `!${patternOf(cli, snapshot, argument.slice(1))}`;
  const wild = /[*?{[]/.test(argument);
  const anchored = requirePathIn(snapshot.location, path.resolve(cli.directory, argument.replaceAll('\\', '/')));
  const pattern = wild ? anchored : patternFor(snapshot, anchored);
  return /[/\\]$/.test(argument) && !/(\/|\*\*)$/.test(pattern) ? `${pattern}/` : pattern;
}
