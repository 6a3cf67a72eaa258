import { text } from 'node:stream/consumers';
import { RemitError } from '../../../base/errors';
import { ownersOf } from '../../../core/ownership/judge';
import { holderJson } from '../../../core/ownership/rules/ownership';
import { describeHolder } from '../../../core/ownership/rules/verdictText';
import { sparseWarning } from '../../../core/snapshot';
import type { Cli } from '../../../hosts/cli/cli';
import { table } from '../../../hosts/cli/print';

export function addWho(cli: Cli): void {
  cli
    .command('who', 'Tell who owns each path.', ['who src/cart/cart.js docs/progress.md', 'who --stdin < paths.txt'])
    .argument('[paths...]')
    .option('--stdin', 'read paths from standard input, one a line or separated by NUL')
    .action(async (paths, { stdin }) => {
      if (!stdin && paths.length === 0)
        throw new RemitError('input', 'usage', 'Name at least one path, or pass --stdin.');
      const input = stdin ? await text(process.stdin) : '';
      const named = [...paths, ...input.split(input.includes('\0') ? '\0' : /\r?\n/).filter(Boolean)];
      const owners = await ownersOf(named.map((file) => cli.resolve(file)));
      const warning = sparseWarning(owners.map(({ snapshot }) => snapshot));
      if (warning !== undefined) cli.note(warning);
      cli.report({
        json: owners.map(({ path, holder }) => ({ path, ...holderJson(holder) })),
        text: table(owners.map(({ path, holder }) => [path, describeHolder(holder)])),
      });
    });
}
